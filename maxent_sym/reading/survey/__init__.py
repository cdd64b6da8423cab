"""What a whole document declares about its letters, ranges and vectors."""
