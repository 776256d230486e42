"""The routes of the catabot games, the crowd and contests."""
