"""Steps for people: what each one uses, and its two readings, in words and as a sum."""
