"""Ways to climb the dual. Each yields its iterates; `solving.run` decides when to stop."""
