"""Outside tools, and stand-ins for them."""
