"""The rules of the first-order game, and the checker of its certificates."""
