"""The ceptre game."""
