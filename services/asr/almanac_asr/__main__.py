"""`python -m almanac_asr` runs the asr service."""

from almanac_serving.entry_point import run_service

if __name__ == "__main__":
    run_service("almanac_asr.app:create_app")
