"""The studio: write, play, balance and prove a Ceptre program in the browser."""
