"""Plain blocks, and their writers."""
