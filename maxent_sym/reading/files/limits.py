"""How much the readers accept. Each limit lies far above what a person writes by hand."""

FILE_BYTES = 100_000_000  # a notebook's pictures count here
CHARACTERS = 5_000_000  # of text in one document, its included files and cells together
FORMULA_CHARACTERS = 50_000
INCLUDE_DEPTH = 16
INCLUDES = 1_000
EXPANSIONS_PER_USE = 10_000  # set off by one macro in the text
EXPANSIONS = 200_000
EXPANDED_CHARACTERS_PER_USE = 1_000_000
EXPANDED_CHARACTERS = 20_000_000
