"""The commands for Ceptre programs."""
