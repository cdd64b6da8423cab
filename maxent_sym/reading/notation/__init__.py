"""One side of a relation: from LaTeX to a syntax tree."""
