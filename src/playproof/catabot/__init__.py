"""The catabot game."""
