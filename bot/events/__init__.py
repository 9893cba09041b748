"""Tournament results to FIDE's figures. Pure functions."""
