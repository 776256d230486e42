"""Short propositional refutations, which give both resolution games their par."""
