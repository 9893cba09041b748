"""One module for each use case, shared by Discord and the terminal."""
