"""`python -m almanac_index` runs the index-builder service, beside an embed service."""

from almanac_index.service.settings import IndexSettings
from almanac_serving.entry_point import run_service

if __name__ == "__main__":
    run_service("almanac_index.wiring:create_wired_app", IndexSettings)
