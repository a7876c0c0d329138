"""The map of a field: its named clusters, and a place for every page and idea."""
