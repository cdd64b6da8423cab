"""What is in force at a link, and trying a claim against it."""
