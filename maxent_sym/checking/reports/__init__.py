"""The verdicts on a document, and the four ways of showing them."""
