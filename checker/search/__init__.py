"""The search for instances with a high core value. Floats guide it; a certificate ends it."""
