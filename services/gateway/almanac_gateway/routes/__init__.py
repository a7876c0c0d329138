"""The HTTP routes, one topic a module. Each has a `router` factory."""
