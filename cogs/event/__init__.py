"""/event and /elo."""
