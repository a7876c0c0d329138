"""The tools. Each is one definition, from which its schema, route, button and reply come."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any

from almanac_advisor.tools import builder, compare, gaps, ideas, projects, research
from almanac_advisor.tools.definition import Tool
from almanac_advisor.words import quoted
from almanac_contracts.errors import BadInputError

_ALL: tuple[Tool[Any], ...] = (
    research.RESEARCH,
    research.UNDO_REVISION,
    projects.LIST_PROJECTS,
    projects.SEARCH_PROJECTS,
    projects.GET_PROJECT,
    gaps.FIND_WHITESPACE,
    ideas.SAVE_IDEA,
    ideas.SCORE_IDEA,
    compare.COMPARE_IDEAS,
    ideas.MAKE_PLAN,
    builder.UPDATE_PROFILE,
    builder.SET_GOALS,
)
TOOLS: Mapping[str, Tool[Any]] = MappingProxyType({tool.name: tool for tool in _ALL})


def tool_named(name: str) -> Tool[Any]:
    if name not in TOOLS:
        raise BadInputError(f"There is no tool {quoted(name)}. The tools: {', '.join(TOOLS)}.")
    return TOOLS[name]
