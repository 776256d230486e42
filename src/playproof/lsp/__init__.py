"""A language server for Ceptre, for editors that speak the Language Server Protocol."""
