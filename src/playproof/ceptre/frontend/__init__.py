"""What a designer needs from a program's text beyond its meaning: all its faults, and its looks."""
