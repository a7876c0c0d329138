"""`python -m almanac_tts` runs the tts service."""

from almanac_serving.entry_point import run_service

if __name__ == "__main__":
    run_service("almanac_tts.app:create_app")
