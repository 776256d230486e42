"""What every route is made of: bodies, replies, errors, tokens and limits."""
