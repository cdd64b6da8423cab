"""The dual, its methods, existence, exact answers and the certificate."""
