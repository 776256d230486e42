"""A designer's questions: why did it happen, is it balanced, and can it ever happen."""
