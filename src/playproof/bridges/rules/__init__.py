"""Bounded model checking of a Ceptre program.

`gates` builds formulas, `tallies` counts with them, and `matching` runs the kernel's search on a
state that is such a formula. `effects` fires a match, `unrolling` makes each state from the last,
and `problem` is the public end.
"""
