"""The curvature of Ψ: exactly, on a sample, by blocks or by its diagonal."""
