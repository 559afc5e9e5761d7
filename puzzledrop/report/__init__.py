"""Shows results as rows, tables, CSV and HTML."""
