"""Proofs by induction with Z3, for invariants about numbers that a net cannot count.

`formulas` writes premises in SMT-LIB, `lemmas` guesses statements that may help, and `houdini`
weakens the guesses until every step keeps them. No checker follows such a proof.
"""
