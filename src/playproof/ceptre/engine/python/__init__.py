"""The engine that runs every program: plans become Python functions over indexed tokens."""
