"""Charts and boards as PNG bytes, and annotated PGN."""
