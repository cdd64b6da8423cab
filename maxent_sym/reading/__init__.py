"""From documents to terms, with their places."""
