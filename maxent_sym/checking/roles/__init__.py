"""What each relation is for, and what it puts in scope."""
