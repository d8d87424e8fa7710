"""The rules for max loss: core values and audits."""
