import pytest
import yaml
from hypothesis import given, seed, settings
from hypothesis import strategies as st

from almanac_search.readme.card import MAX_FRONT_MATTER_CHARS, read_card
from almanac_search.readme.repository import repository_record

BODY = "Reads the tide tables aloud to people who swim at dawn."


def record_of(readme):
    return repository_record("tide_teller-app", read_card(readme), lambda name: "", {})


def with_front(front):
    return f"---\n{front}\n---\n{BODY}"


@pytest.mark.parametrize(
    ("readme", "title", "tags"),
    [
        (f"# Tides\n\n{BODY}", "Tides", ()),
        (BODY, "Tide Teller App", ()),
        (with_front("tags:\n  - sea"), "Tide Teller App", ("sea",)),
        (f"---\n\n{BODY}\n\n---\n\n---", "Tide Teller App", ()),
        (with_front("title: Tides") + "\n\n---\n\n## License\n\ntitle: MIT\n\n---", "Tides", ()),
        (with_front("title: T\ntags:\n- 'sea'\n- \"a b\"\n- c\n"), "T", ("sea", "a b", "c")),
        (with_front("# draft\ntitle: T # x\ntags:\n  - a\n  # - b\n  - c"), "T", ("a", "c")),
        (with_front('title: >-\n  Tide\n  Teller\nemoji: "\\U0001F30A"'), "Tide Teller", ()),
        (with_front('title: "Tides: spoken"\nauthor: x\ncollaborators: [y]'), "Tides: spoken", ()),
        (with_front("title: T\ntags: [a, b]\ntask_categories:\n- x"), "T", ("a", "b")),
        (with_front("title: T\ntags: a, b"), "T", ("a", "b")),
        (with_front("title: T\ntags:\n- track:[INSERT HERE]"), "T", ("track:[INSERT HERE]",)),
        (with_front("title: T\ntags:\n- track: wood\n- a\n- a"), "T", ("track: wood", "a")),
        (with_front("title: T\ntags:\n\t- a\n\t- b"), "T", ("a", "b")),
        (f'<!-- x -->\n<h1 align="center">Tides</h1>\n\n{BODY}', "Tides", ()),
        (f"[Demo](https://example.org) | [Post](x.md)\n\n# Tides\n\n{BODY}", "Tides", ()),
        (f"---\ntitle: Tides\n\n{BODY}", "Tides", ()),
        # Each of these makes huggingface_hub's own card reader raise, or give a wrong value.
        (with_front("title: Tides: spoken\ntags: [a]"), "Tides: spoken", ("a",)),
        ("\ufeff" + with_front("title: Tides").replace("\n", "\r\n"), "Tides", ()),
        (with_front("title: No\npython_version: 3.10"), "No", ()),
        (with_front("title: 3.10"), "3.10", ()),
        (with_front("- a\n- b"), "Tide Teller App", ()),
    ],
)
def test_a_messy_card_yields_a_page(readme, title, tags):
    record, _ = record_of(readme)
    assert (record.title, record.tags, record.description) == (title, tags, BODY)


@pytest.mark.parametrize("summary", ["Todo", "-will update", "TBD."])
def test_a_placeholder_summary_is_no_summary(summary):
    assert record_of(with_front(f"short_description: {summary}"))[0].summary == ""


def test_aliases_are_never_unfolded():
    levels = [f"l{n}: &l{n} [{', '.join([f'*l{n - 1}'] * 9)}]" for n in range(1, 30)]
    record, problems = record_of(
        with_front("\n".join(["title: Tides", "l0: &l0 [ha]", *levels, "tags: *l29"]))
    )
    assert (record.title, record.tags) == ("Tides", ())
    assert problems == ["tags left out: YAML aliases are not followed"]


def test_aliases_within_one_key_are_not_unfolded_either():
    levels = [f"- &l{n} [{', '.join([f'*l{n - 1}'] * 9)}]" for n in range(1, 30)]
    record, _ = record_of(with_front("\n".join(["tags:", "- &l0 sea", *levels])))
    assert record.tags == ("sea",)


def test_front_matter_is_read_up_to_its_limit():
    front = "title: Tides\nnotes: ".ljust(MAX_FRONT_MATTER_CHARS - 1, "x")
    assert record_of(with_front(front))[0].title == "Tides"
    record, problems = record_of(with_front(front + "x"))
    assert (record.title, record.description) == ("Tide Teller App", BODY)
    assert "front matter left out" in problems[0]


def test_deep_nesting_costs_only_its_own_key():
    record, problems = record_of(with_front("title: Tides\nmodels: " + "[" * 15_000))
    assert record.title == "Tides"
    assert problems == ["models is not valid YAML and was read as plain text"]


PIECES = st.sampled_from(
    [
        *("---\n", "...\n", "title:", "tags:", "models:", "\n", "\r", " ", "\t", "- ", "? ", ": "),
        *("[", "]", "{", "}", "&a ", "*a", "!!python/name:os.system ", "|", ">-", "'", '"', "#"),
        *("\\U", "\\ud83d", "\x00", "\ufeff", "\u2028", "<![", "<!--", "<h1>", "```", "%YAML", "x"),
    ]
)


@seed(14)
@settings(max_examples=400, deadline=None, database=None)
@given(st.sampled_from(["", "---\ntitle: ", "---\ntags: "]), st.lists(PIECES | st.text(max_size=3)))
def test_any_readme_yields_a_record_that_can_be_stored(start, pieces):
    record, _ = record_of(start + "".join(pieces))
    assert record.title
    assert record.model_validate_json(record.model_dump_json()) == record


WORDS = st.text(st.characters(categories=["L", "N", "P", "S"]), min_size=1).filter(
    lambda word: word not in ("~", "null")
)


@seed(15)
@settings(max_examples=150, deadline=None, database=None)
@given(st.lists(WORDS, min_size=1, max_size=20).map(" ".join), st.lists(WORDS), st.booleans())
def test_a_well_formed_card_is_read_as_yaml_reads_it(title, tags, flow):
    front = yaml.safe_dump({"title": title, "tags": tags}, default_flow_style=flow and None)
    card = read_card(with_front(front))
    assert (card.texts["title"], card.lists["tags"], card.problems) == (title, tags, ())
