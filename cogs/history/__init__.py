"""A member's history: linked names, imports, trends, sharing, and their data."""
