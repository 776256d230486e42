"""What workers do for the catabot games. None of it touches the database or the web."""
