"""Natural deduction: its rules and their checker, and the building game on top of them."""
