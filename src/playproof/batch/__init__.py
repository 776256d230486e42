"""Many independent jobs, on one core or several, with the same results."""
