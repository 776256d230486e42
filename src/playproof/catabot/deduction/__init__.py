"""The machine's side of the building game: proof search, countermodels and lemmas."""
