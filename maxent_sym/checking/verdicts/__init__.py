"""Trying a claim under what is in scope, and what the outcome means."""
