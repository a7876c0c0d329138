"""`python -m almanac_embed` runs the embed service."""

from almanac_serving.entry_point import run_service

if __name__ == "__main__":
    run_service("almanac_embed.app:create_app")
