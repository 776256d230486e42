"""Help while a program is being written. The studio's editor and `playproof lsp` both use this."""
