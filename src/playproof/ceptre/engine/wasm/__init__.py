"""The engine that translates a dense plan to WebAssembly, and runs whole loops inside the module.

`text` and `module` write WebAssembly. On them, `layout`, `storage`, `joins`, `drawing` and `rules`
translate the plan, and `playing`, `turns`, `searching`, `runs` and `exploring` add the loops.
`host` runs a module on wasmtime, and `engine`, `machine` and `explorer` are what analyses get.
"""
