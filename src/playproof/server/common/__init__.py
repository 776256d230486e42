"""The routes that belong to no one game: players, moves, health and the pages."""
