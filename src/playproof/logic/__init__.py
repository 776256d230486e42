"""Terms, clauses, formulas, source text, positions and errors."""
