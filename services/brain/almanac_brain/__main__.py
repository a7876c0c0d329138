"""`python -m almanac_brain` runs the brain service."""

from almanac_serving.entry_point import run_service

if __name__ == "__main__":
    run_service("almanac_brain.app:create_app")
