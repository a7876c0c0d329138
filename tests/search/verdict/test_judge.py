import pytest

from almanac_contracts.pages import Record
from almanac_search.verdict.clarity import Doubt
from tests.support.fields import BUILT_IDEA, RECORDS

UNBUILT_IDEA = "schedule the tug boats of a harbour around the tides"


def test_an_echo_cites_the_real_project_and_its_own_words(starter):
    check = starter.check("scan my supermarket slips into json", "test")
    assert check.verdict == "echo"
    best = check.echoes[0]
    assert best.url == "https://huggingface.co/spaces/build-small-hackathon/receipt_scanner"
    assert best.evidence.startswith("Reads a photo of a receipt")
    assert check.overlap == best.overlap
    assert check.searched == 105


def test_an_unwritten_idea_shows_three_near_pages_best_first(starter):
    check = starter.check(UNBUILT_IDEA, "test")
    overlaps = [match.overlap for match in check.near]
    assert (check.verdict, check.echoes, len(overlaps)) == ("unwritten", (), 3)
    assert overlaps == sorted(overlaps, reverse=True)
    assert check.overlap < 0.3


def test_an_empty_page_is_not_cited_even_by_its_title(starter):
    check = starter.check("an investigative news agent", "test")
    assert "Investigative News Agent" not in [match.title for match in check.echoes + check.near]


@pytest.mark.parametrize(
    ("text", "doubts"),
    [
        ("", [Doubt.EMPTY]),
        (" \n\t", [Doubt.EMPTY]),
        ("receipts", [Doubt.BRIEF]),
        ("a chatbot", [Doubt.BRIEF]),
        ("game game game game", [Doubt.BRIEF]),
        ("??? !!! 12345", [Doubt.GIBBERISH]),
        ("🦉🦋🌲", [Doubt.GIBBERISH]),
        ("kjhsdf wuerhk zmxncb qpwoei", [Doubt.GIBBERISH]),
        ("asdf jkl qwer uiop", [Doubt.GIBBERISH, Doubt.SMALL_TALK]),
        ("hey, how are you doing today?", [Doubt.SMALL_TALK]),
        ("thanks, have a nice weekend", [Doubt.SMALL_TALK]),
        ("I'd like to make something really cool", [Doubt.SMALL_TALK]),
        ("una aplicación para escanear recibos del supermercado", [Doubt.FOREIGN]),
        ("une application pour scanner les tickets de caisse", [Doubt.FOREIGN]),
        ("eine App, die Kassenzettel liest", [Doubt.FOREIGN]),
        ("приложение для сканирования чеков", [Doubt.FOREIGN]),
        ("扫描超市小票并输出json", [Doubt.FOREIGN]),
        ("programu ya kusoma risiti za dukani", [Doubt.FOREIGN, Doubt.GIBBERISH]),
    ],
)
def test_what_cannot_be_judged_is_unclear_with_a_question(starter, text, doubts):
    check = starter.check(text, "test")
    assert (check.verdict, check.echoes, check.searched) == ("unclear", (), 105)
    assert check.question in [doubt.value for doubt in doubts]


@pytest.mark.parametrize(
    "idea",
    [
        "receipt scanner",
        "time tracker",
        "a recipie finder for vegeterians",
        "hello! I want to make a bedtime song writer for toddlers",
        "a café finder for São Paulo",
        "AI dungeon master for solo d&d",
        "solo piano ai tutor",
        "flashcards that teach 漢字 to beginners",
        "LoRA merging on ZeroGPU with MiniCPM5",
    ],
)
def test_a_short_misspelt_or_chatty_idea_is_still_judged(starter, idea):
    assert starter.check(idea, "test").verdict != "unclear"


def test_a_field_of_blank_pages_is_unclear_not_unwritten(judge_of):
    check = judge_of([Record(title="Receipt Reader", summary="Todo")]).check(BUILT_IDEA, "test")
    assert (check.verdict, check.searched) == ("unclear", 0)


@pytest.mark.parametrize("size", [1, 3, 12])
def test_a_tiny_field_gives_both_verdicts(judge_of, size):
    judge = judge_of(RECORDS[:size])
    assert [match.page for match in judge.check(BUILT_IDEA, "test").echoes] == [1]
    assert judge.check(UNBUILT_IDEA, "test").verdict == "unwritten"


def test_an_idea_that_many_pages_do_is_no_less_an_echo(judge_of):
    copies = [RECORDS[0].model_copy(update={"title": f"Reader {n}"}) for n in range(60)]
    check = judge_of([*RECORDS, *copies]).check(BUILT_IDEA, "test")
    assert len(check.echoes) == 8


def test_an_excluded_page_is_as_if_it_were_gone(judge_of):
    assert judge_of(RECORDS).check(BUILT_IDEA, "test", exclude={1}).verdict == "unwritten"


def test_the_evidence_is_the_passage_that_overlaps_however_deep_it_lies(judge_of):
    write_up = Record(
        title="Homestead",
        description="Inspiration\nWe both grew up on farms and we miss them a great deal.\n\n"
        "What it does\nHomestead keeps a calendar of sowing dates for each of your beds. "
        "It also tracks how many eggs the hens lay every morning of the week. "
        "A microphone warns you when a fox is prowling around the chicken coop at night.\n\n"
        "What's next for Homestead\nTranslating sign language into speech with a glove.",
    )
    judge = judge_of([*RECORDS, write_up])
    best = judge.check("alert me when a fox comes near my chickens", "test").echoes[0]
    assert best.evidence.startswith("A microphone warns you")
    hoped_for = judge.check("a glove that translates sign language into speech", "test")
    assert hoped_for.verdict == "unwritten"


def test_a_search_gives_as_many_pages_as_asked(starter):
    found = starter.search("dreams", 50)
    assert len(found) == 50
    assert "dream" in found[0].evidence.lower()
