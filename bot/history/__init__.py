"""Trends and practice over stored reviews. Pure functions."""
