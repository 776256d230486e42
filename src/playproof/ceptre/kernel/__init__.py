"""Syntax, naive semantics and the certificate checker: the trusted part."""
