"""The constants of each kind of ring, as C headers for a scheme's build."""
