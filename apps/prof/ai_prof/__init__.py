"""AI Prof gives the lecture that goes with a deck of slides."""
