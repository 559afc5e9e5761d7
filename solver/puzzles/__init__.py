"""A folder for each puzzle type, the registry that lists them, and detection."""
