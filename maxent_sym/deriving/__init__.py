"""Write our own derivations."""
