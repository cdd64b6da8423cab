"""From a syntax tree to a term, by the definitions in force."""
