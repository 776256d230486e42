"""The server's database. Queries are functions of a connection; the caller owns the transaction."""
