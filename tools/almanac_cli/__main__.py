"""`python -m almanac_gateway.cli` is `almanac`."""

from almanac_gateway.cli.main import main

main()
