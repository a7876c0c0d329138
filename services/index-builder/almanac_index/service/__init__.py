"""The index builder as a service: configured sources, refreshed on a schedule and on request."""
