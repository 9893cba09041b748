"""Playing the positions of past errors again."""
