"""The command line, the formats of users' files, and the client of a board."""
