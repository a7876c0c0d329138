"""The examples that prompts are made of."""

import tomllib
from importlib.resources import files

EXAMPLES = tomllib.loads((files("fabella") / "examples.toml").read_text("utf-8"))
