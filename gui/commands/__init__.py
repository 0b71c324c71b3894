"""The commands that need the window. They are found like those in `core.cli.commands`."""
