"""The `afterboard` command: a second front on the services that the cogs use."""
