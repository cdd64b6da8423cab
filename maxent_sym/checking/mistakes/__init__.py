"""The named mistakes: one file each, with its explanation and its repairs."""
