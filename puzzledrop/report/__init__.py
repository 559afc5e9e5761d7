"""Results as rows, tables, CSV and HTML."""
