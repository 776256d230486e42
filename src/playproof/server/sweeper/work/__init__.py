"""What workers do for the sweeper. None of it touches the database or the web."""
