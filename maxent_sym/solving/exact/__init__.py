"""Small problems in exact arithmetic: existence, any number of digits, closed forms."""
