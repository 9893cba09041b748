"""Text or a link to a Game."""
