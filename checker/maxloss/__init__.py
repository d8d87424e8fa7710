"""Max loss: audits of a clustering, and the core value of an instance."""
