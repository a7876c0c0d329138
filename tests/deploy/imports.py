"""Which of the Almanac's packages a piece of code needs, by its imports, the lazy ones too."""

import tomllib
from functools import cache
from importlib import metadata

import grimp
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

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


def modules_beyond(extras):
    """The top-level modules that are installed here, but that these extras would not bring."""
    brought, waiting = set(), [Requirement(f"{PROJECT['project']['name']}[{extras}]")]
    while waiting:
        wanted = waiting.pop()
        name = canonicalize_name(wanted.name)
        for extra in {"", *wanted.extras}:
            if (name, extra) not in brought:
                brought.add((name, extra))
                waiting += _requirements(name, extra)
    names = {name for name, _ in brought}
    return [
        module
        for module, owners in _owners().items()
        if not names & set(map(canonicalize_name, owners))
    ]


_owners = cache(metadata.packages_distributions)


def _requirements(name, extra):
    if name == PROJECT["project"]["name"]:
        return list(
            map(Requirement, EXTRAS[extra] if extra else PROJECT["project"]["dependencies"])
        )
    installed = next(iter(metadata.distributions(name=name)), None)
    listed = map(Requirement, (installed and installed.requires) or ())
    return [each for each in listed if not each.marker or each.marker.evaluate({"extra": extra})]
