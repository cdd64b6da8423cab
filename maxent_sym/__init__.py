"""Derive, check and solve maximum-entropy problems, with every step verified."""
