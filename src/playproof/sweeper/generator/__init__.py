"""Boards that need exactly one tier."""
