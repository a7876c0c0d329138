from pathlib import Path

from almanac_advisor.tools import TOOLS


def test_each_row_of_the_manuals_tool_table_is_that_of_its_definition():
    manual = (Path(__file__).parents[2] / "docs" / "advisor.md").read_text("utf-8")
    table = manual.partition("| Tool | Arguments |")[2].partition("\n\n")[0].splitlines()[2:]
    assert table
    for row in table:
        tool = TOOLS[row.split("`")[1]]
        schema = tool.spec().parameters
        names = [
            f"`{n}{'' if n in schema.get('required', ()) else '?'}`" for n in schema["properties"]
        ]
        cells = (f"`{tool.name}`", ", ".join(names) or "none", f"`{tool.card.__name__}`")
        assert row == f"| {' | '.join(cells)} | {tool.description} |"
