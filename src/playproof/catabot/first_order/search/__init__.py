"""The machine player's search: a given-clause loop for the superposition calculus."""
