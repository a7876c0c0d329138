"""`python -m almanac_brain.vision` runs the vision service."""

from almanac_serving.entry_point import run_service

if __name__ == "__main__":
    run_service("almanac_brain.vision.app:create_app")
