"""An Analysis to a Review. Pure functions."""
