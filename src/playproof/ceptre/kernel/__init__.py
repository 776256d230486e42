"""The syntax of Ceptre, its naive semantics, and the checker of its certificates."""
