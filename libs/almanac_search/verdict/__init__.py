"""The verdict: how pages are read, how ideas are weighed, and how that is calibrated."""
