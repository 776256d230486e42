"""Terms, clauses, formulas, and their formats."""
