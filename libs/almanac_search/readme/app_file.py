"""Finds the words that an app shows its users. The file is parsed, never run."""

import ast
import inspect
import warnings
from collections.abc import Iterator, Mapping
from dataclasses import replace

from almanac_search.readme.blocks import html_blocks, markdown_blocks
from almanac_search.readme.prose import boilerplate, prose

_MAX_STRINGS = 60
# Gradio's and Streamlit's calls that show their first argument, and keywords that are shown.
_SHOWING = {"Markdown", "HTML", "Button", "Tab", "TabItem", "Accordion"}
_SHOWING_IN_STREAMLIT = {"title", "header", "subheader", "caption", "markdown", "write", "button"}
_SHOWN_KEYWORDS = {"title", "description", "article", "label", "placeholder", "info", "page_title"}
_TOOLKITS = {"gr", "gradio", "st", "streamlit"}


def app_strings(source: str) -> str:
    """Returns the strings that a Python app or a static page shows, one a line."""
    if source.lstrip().startswith("<"):
        blocks = html_blocks(source)
    else:
        shown = list(dict.fromkeys(_shown_strings(source)))[:_MAX_STRINGS]
        blocks = markdown_blocks("\n\n".join(map(inspect.cleandoc, shown)))
    # In an app, a heading is often all there is.
    lines = prose(replace(block, tag="p") for block in blocks)
    own = (line for line in lines if not _is_stock(line))
    return "\n".join(list(dict.fromkeys(own))[:_MAX_STRINGS])


def _is_stock(line: str) -> bool:
    bare = line.strip(" .!:")
    return any(boilerplate(kind).fullmatch(bare) for kind in ("labels", "sections"))


def _shown_strings(source: str) -> Iterator[str]:
    try:
        with warnings.catch_warnings(action="ignore"):
            nodes = list(ast.walk(ast.parse(source)))
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return
    constants = {
        target.id: node.value
        for node in nodes
        if isinstance(node, ast.Assign)
        for target in node.targets
        if isinstance(target, ast.Name)
    }
    calls = (node for node in nodes if isinstance(node, ast.Call))
    for call in sorted(calls, key=lambda call: (call.lineno, call.col_offset)):
        for argument in _shown_arguments(call):
            yield _string(argument, constants)


def _shown_arguments(call: ast.Call) -> list[ast.expr]:
    match call.func:
        case ast.Attribute(value=ast.Name(id=toolkit), attr=name) if toolkit in _TOOLKITS:
            shows = name in _SHOWING | _SHOWING_IN_STREAMLIT
            keywords = _SHOWN_KEYWORDS | {"value"} if shows else _SHOWN_KEYWORDS
            named = [keyword.value for keyword in call.keywords if keyword.arg in keywords]
            return call.args[:1] + named if shows else named
    return []


def _string(node: ast.expr, constants: Mapping[str, ast.expr]) -> str:
    """Reads a literal, the fixed parts of an f-string, or a name that is bound to either."""
    match constants.get(node.id) if isinstance(node, ast.Name) else node:
        case ast.Constant(value=str(text)):
            return text
        case ast.JoinedStr(values=parts):
            return "".join(_string(part, {}) for part in parts)
    return ""
