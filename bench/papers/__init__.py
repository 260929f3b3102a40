"""Published figures, and the report's tables that set ours beside them."""
