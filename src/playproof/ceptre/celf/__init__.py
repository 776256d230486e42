"""A program as a Celf signature, whose proofs are its plays."""
