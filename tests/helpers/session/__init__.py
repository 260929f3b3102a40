"""What shapes a whole test session: its plan, its memory and its plugins."""
