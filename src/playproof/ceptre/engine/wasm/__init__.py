"""The engine that translates a dense plan to WebAssembly, and runs whole loops inside the module.

`text` writes WebAssembly. On it, `layout`, `storage`, `joins` and `rules` translate the plan, and
`playing`, `turns`, `runs` and `exploring` add the loops. `host` runs a module on wasmtime.
"""
