"""Fabella helps a parent explain something hard to a child."""
