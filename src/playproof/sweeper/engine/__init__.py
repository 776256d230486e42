"""The search for deductions: one module for each tier, and the loop that runs them."""
