"""The seal: five scores from a fixed rubric, each with its reasons."""
