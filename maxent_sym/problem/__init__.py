"""A stated problem, its file and its tables."""
