"""The checkers of natural deductions and their countermodels."""
