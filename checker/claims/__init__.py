"""Claims: from a claim file to a verified certificate, and from a certificate to its meaning."""
