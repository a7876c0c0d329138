"""One module for each command or group. Each has a Typer `app`, and imports nothing heavy."""
