"""The machine's side of the propositional game: proofs, shortening, splitting, new levels."""
