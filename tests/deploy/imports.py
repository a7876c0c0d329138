"""Which of the Almanac's packages a piece of code needs, by its imports, the lazy ones too."""

import tomllib
from functools import cache

import grimp

from tests.support.lab import ROOT

PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())
EXTRAS = PROJECT["project"]["optional-dependencies"]


@cache
def _graph():
    packages = PROJECT["tool"]["importlinter"]["root_packages"]
    return grimp.build_graph(*packages, exclude_type_checking_imports=True, cache_dir=None)


def packages_needed_by(*names):
    """Each name is a module, or something in one."""
    modules = _graph().modules
    given = {name if name in modules else name.rpartition(".")[0] for name in names} & modules
    needed = given.union(*map(_graph().find_upstream_modules, given))
    return {module.partition(".")[0] for module in needed}
