"""The committed results, the plan that they follow, and whether they are stale."""
