"""The Discord front: one thin cog for each family of commands."""
