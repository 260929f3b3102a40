"""What the commands print: tables, records and progress."""
