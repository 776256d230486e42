"""Evidence: the certificate envelope, derivation graphs and their exports."""
