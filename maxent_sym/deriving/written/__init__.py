"""One problem written out on its table, with SymPy doing the calculus."""
