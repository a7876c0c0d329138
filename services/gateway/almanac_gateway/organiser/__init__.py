"""The organiser's work, for the console's routes and the commands alike. No web code."""
