"""One file for each command, named after it. `core.cli.app` says what such a file holds."""
