"""Plans for the WebAssembly engine, which keeps facts in arrays and joins them by bit masks.

The passes, in order: `flattening` makes conjunctions plain, `ranges` proves bounds on numbers,
`stores` lays out each relation, `ordering` picks the order of each join, `lowering` and `effects`
write the `steps`, and `planner` runs them all.
`printing` shows the result.
"""
