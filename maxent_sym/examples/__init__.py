"""Bundled problems and notes."""
