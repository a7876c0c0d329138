"""The grimoire page: plain ES modules under `static/`, served as they are."""
