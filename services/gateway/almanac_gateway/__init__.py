"""The gateway: HTTP routes, the command line, and the wiring that picks adapters."""
