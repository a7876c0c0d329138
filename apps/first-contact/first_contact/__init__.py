"""First Contact: teach an alien that knows words, and has never lived."""
