"""What every layer needs: files, source positions, errors, stored JSON and budgets."""
