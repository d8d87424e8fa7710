"""The `corecheck` command: one thin module for each sub-command."""
