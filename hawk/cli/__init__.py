"""The `hawk` command: one thin module for each subcommand."""
