"""Terms, and what decides a claim about them."""
