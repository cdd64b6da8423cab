"""From the syntax of a side to a typed term, by what is in scope."""
