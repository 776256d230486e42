"""No module imports itself through others, not even inside a function."""

import ast
import subprocess
import sys
from graphlib import TopologicalSorter
from pathlib import Path

import playproof

SOURCE = Path(playproof.__file__).parents[1]


def imports(file, modules):
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            for alias in node.names:
                inner = f"{node.module}.{alias.name}"
                yield inner if inner in modules else node.module


def test_there_is_no_import_circle():
    modules = {
        ".".join(file.relative_to(SOURCE).with_suffix("").parts).removesuffix(".__init__"): file
        for file in SOURCE.glob("playproof/**/*.py")
    }
    graph = {name: set(imports(file, modules)) & set(modules) for name, file in modules.items()}
    order = list(TopologicalSorter(graph).static_order())  # names a circle, if there is one
    assert order.index("playproof.base.errors") < order.index("playproof.verify")


def test_the_server_starts_without_the_solvers():
    code = "import sys, playproof.server.app; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert "fastapi" in loaded
    assert not {"highspy", "scipy", "wasmtime", "z3"} & set(loaded)
