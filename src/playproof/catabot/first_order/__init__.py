"""First-order problems as catabot levels: clausification, the machine player, split and join."""
