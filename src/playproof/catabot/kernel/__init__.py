"""All that `verify` trusts about a catabot certificate: the rules of logic, and their checkers."""
