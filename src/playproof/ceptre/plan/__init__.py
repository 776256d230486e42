"""Checked rules to plans: what to store, what to index, in which order to look, and what to change.

`schema` is common to both engines. `sampling` plans for the Python engine, `dense` for WebAssembly.
"""
