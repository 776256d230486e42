"""One play layer under every interface: history, saved plays, seeds and the terminal."""
