"""The command line, its reports, and the local stack."""
