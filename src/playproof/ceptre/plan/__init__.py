"""Checked rules to join plans: what to store, what to index, and in which order to look."""
