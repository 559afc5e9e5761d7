"""How results and pictures reach a terminal, a spreadsheet or a browser."""
