from pathlib import Path

from almanac_advisor.tools import TOOLS


def test_the_manuals_tool_table_is_that_of_the_definitions():
    rows = []
    for tool in TOOLS.values():
        schema = tool.spec().parameters
        names = [
            f"`{n}{'' if n in schema.get('required', ()) else '?'}`" for n in schema["properties"]
        ]
        cells = (f"`{tool.name}`", ", ".join(names) or "none", f"`{tool.card.__name__}`")
        rows.append(f"| {' | '.join(cells)} | {tool.description} |")
    manual = (Path(__file__).parents[2] / "docs" / "advisor.md").read_text("utf-8")
    assert "\n".join(rows) in manual, "\n".join(rows)
