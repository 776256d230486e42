"""Join plans to Python functions, and the plays that run on them."""
