"""Try every kind of claim on random inputs, against brute force. Run `python -m soak --help`."""
