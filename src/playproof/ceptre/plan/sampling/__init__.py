"""Plans for the Python engine, which indexes facts and draws matches by rejection."""
