"""The derivation for all sizes, in its variants, with each step proved when it runs."""
