"""Plans for the WebAssembly engine, which keeps facts in arrays and joins them by bit masks.

The passes, in order: `flattening` makes conjunctions plain, `outline` checks their types, `ranges`
proves bounds on numbers, `shapes` lays out each relation as a store, `ordering` and `drawing` pick
the order of each join, and `lowering`, `picking` and `effects` write the `steps`. `planner` runs
them all, `costs` weighs the result, and `printing` shows it.
"""
