import pytest

from almanac_contracts.errors import BadInputError
from almanac_index.sources import read_source

ENTRIES = [
    ("Tide Reader", "https://a.org/1", "Reads tides aloud."),
    ("Hum Loom", "https://a.org/2", "Knits a tune."),
]


def page(item, head=""):
    items = (item.format(title=title, url=url, text=text) for title, url, text in ENTRIES)
    return f"# Spring Jam\n\n## Projects\n\n{head}{''.join(items)}"


@pytest.mark.parametrize(
    "content",
    [
        page("- [{title}]({url}) - {text}\n"),
        page("1. **[{title}]({url})** by Ada Quince and Bob: {text}\n"),
        page("* **{title}**: {text} ([repo]({url})) by [@ada](https://github.com/ada)\n"),
        page("- [Ada Quince](https://github.com/ada) - [{title}]({url}) \u2014 {text}\n"),
        page("- {title} \u2013 {text} {url}\n"),
        page("- {title}: {text} [code]({url})\n"),
        page("- [{title}]({url})\n  - {text}\n  - Team: Ada, Bob\n"),
        page("  - [{title}]({url}): {text}\n", head="- Sea track\n"),
        page("| [{title}]({url}) | Ada | {text} |\n", head="|Project|Team|About|\n|-|-|-|\n"),
        page("| {title} | [here]({url}) | {text} |\n", head="|Name|Repo|Description|\n|-|-|-|\n"),
        page("### [{title}]({url})\n\n{text}\n\n"),
        page("### {title}\n\n{text}\n\n- Team: Ada, Bob\n- [Code]({url})\n\n"),
        page("- [{title}]({url}) - {text}\n") + "\n## Judges\n\n- [Ada Quince](https://ada.org)\n",
    ],
    ids=range(13),
)
def test_a_page_of_entries_reads_the_same_in_any_layout_and_in_a_folder(read, tmp_path, content):
    for harvest in (read("README.md", content), read_source(str(tmp_path))):
        assert [(r.title, r.url, r.description) for r in harvest.records] == ENTRIES


README = """# Tide Reader

Reads tide tables aloud to swimmers, whose hands are too cold for a phone.

## Features

- **Speaks**: in any voice
- **Warns**: of spring tides

## Data

- [Tide API](https://a.org/1)
- [Weather API](https://a.org/2)

## Related projects

- [Wave Watch](https://a.org/3)
- [Surf Bell](https://a.org/4)
- [Sea Glass](https://a.org/5)
"""


def test_a_project_s_own_lists_are_not_entries(tmp_path):
    (tmp_path / "hacks.md").write_text("# Life Hacks\n\n## Why\n\n- Saves time\n- Saves money\n")
    (tmp_path / "tides.md").write_text(README)
    titles = [record.title for record in read_source(str(tmp_path)).records]
    assert titles == ["Life Hacks", "Tide Reader"]
    with pytest.raises(BadInputError, match="no list or table of entries"):
        read_source(str(tmp_path / "tides.md"))
