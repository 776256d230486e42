"""The sweeper game."""
