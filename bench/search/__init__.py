"""How good a verdict each CPU second buys. docs/search.md gives the method and the figures."""
