"""The checkers of first-order refutations and finite models."""
