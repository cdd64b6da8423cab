"""A document as statements, with what its prose says of each."""
