"""Files to documents: where the formulas are, and where each character was saved."""
