"""A game as one file that needs nothing of Playproof: a web page, or a WebAssembly module."""

from playproof.ceptre.export.module import export_wasm
from playproof.ceptre.export.page import export_html

__all__ = ["export_html", "export_wasm"]
