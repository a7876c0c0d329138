import pytest

from almanac_contracts.pages import Record
from almanac_search.verdict.passages import read_project

HEADINGS = "Inspiration\n\n{0}\n\nWhat it does\n\n{0}\n\nHow I built it\n\n{0}\n\nWhat's next for X"


@pytest.mark.parametrize(
    "text",
    [
        "",
        "Todo",
        "-will update",
        "Coming soon!",
        "Dummy project Dummy project Dummy project",
        "Check out the configuration reference at https://huggingface.co/docs/hub/spaces-config",
        "An example chatbot using Gradio, huggingface_hub, and the Hugging Face Inference API.",
        "https://example.org/our/demo/video",
        HEADINGS.format(""),
        HEADINGS.format("Test"),
    ],
)
@pytest.mark.parametrize("part", ["summary", "description"])
def test_placeholders_and_templates_are_blank(part, text):
    assert read_project(Record(title="Receipt Scanner", **{part: text})) is None


@pytest.mark.parametrize("summary", ["Scans receipts", "扫描超市小票并输出明细"])
def test_a_few_real_words_make_a_page(summary):
    assert read_project(Record(title="X", summary=summary)).passages == (summary,)


def test_what_it_does_comes_first_and_the_making_is_no_passage():
    description = (
        "## Inspiration\nOur hives swarmed twice last spring and we lost both.\n"
        "**What it does:** Listens to a hive and warns the keeper of a swarm.\n"
        "## How we built it\nReact on the front and Flask on the back."
    )
    assert read_project(Record(title="X", description=description)).passages == (
        "Listens to a hive and warns the keeper of a swarm.",
        "Our hives swarmed twice last spring and we lost both.",
    )


def test_wrapped_lines_and_windows_line_ends_read_like_plain_prose():
    plain = "It listens to the buzzing of a beehive all day and warns the keeper of a swarm."
    wrapped = plain.replace("and warns", "\r\nand warns")
    assert read_project(Record(title="X", description=wrapped)) == read_project(
        Record(title="X", description=plain)
    )


def test_a_huge_page_costs_a_bounded_number_of_words():
    description = " ".join(f"Feature {n} sorts parcels by weight." for n in range(50_000))
    reading = read_project(Record(title="X", description=description))
    assert sum(len(text.split()) for text in reading.texts) < 1_200
