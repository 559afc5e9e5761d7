"""The subcommands: their options and help, and nothing else."""
