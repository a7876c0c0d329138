"""The `almanac` command."""
