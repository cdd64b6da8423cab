"""What is known at a point of a text: the kinds of its letters, its definitions and premises."""
