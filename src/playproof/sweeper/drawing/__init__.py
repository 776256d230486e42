"""Pictures of positions, with a step of reasoning picked out."""
