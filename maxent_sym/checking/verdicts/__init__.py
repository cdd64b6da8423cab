"""From a proof, a counterexample or neither to a verdict."""
