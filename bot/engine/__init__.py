"""A Game to an Analysis: engines, their queue and the search plan."""
