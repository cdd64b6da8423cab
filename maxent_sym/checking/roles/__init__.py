"""What a relation is for: to define, to assume, to state a problem or to claim."""
