"""Judge someone's steps."""
