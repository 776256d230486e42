"""The output of the reference implementation, for front ends that parse it."""
