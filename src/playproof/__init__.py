"""A workbench for games that are logic. Each game is a subpackage that is useful alone."""
