"""Thin typed wrappers of the SAT, LP and Presburger solvers. Their answers are not trusted."""
