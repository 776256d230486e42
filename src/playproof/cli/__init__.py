"""The commands. They parse, call and render; game logic lives in the games."""
