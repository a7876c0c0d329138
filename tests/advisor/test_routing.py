from pathlib import Path

import pytest

from almanac_advisor import board
from almanac_advisor.memory import blank_conversation
from almanac_advisor.routing import router
from almanac_advisor.routing.classifier import Classifier, Guess
from almanac_advisor.routing.intents import Intent
from almanac_advisor.routing.references import idea_meant, page_number
from almanac_advisor.routing.revision import revise
from almanac_contracts.errors import ModelUnavailableError, QuotaExceededError
from almanac_contracts.models import ToolCall
from tests.advisor.scripted import FIELD, HANG, NEW_IDEA, Visitor
from tests.measure.routing import measure

SEARCH = ToolCall(name="search_projects", arguments={"query": "bees"})


def test_unseen_messages_reach_their_tools(advisor):
    """A floor for the tests' small embedder. The published figure is for the compact one."""
    advisor.warm_up()
    scores = measure(advisor, Path(__file__).with_name("routing.jsonl"), FIELD)
    for hits, total in scores.values():
        assert hits / total >= 0.8, scores


class DownEmbedder:
    def __init__(self, identity):
        self.identity = lambda: identity

    def embed(self, texts, kind):
        raise ModelUnavailableError("The embedder is down.")


def test_routing_goes_by_wording_while_the_embedder_is_down(test_cache):
    classifier = Classifier(DownEmbedder("another"), test_cache)
    assert classifier.guess("could you compare those two ideas of mine").intent is Intent.COMPARE


def test_a_second_start_embeds_no_example(embedder, test_cache):
    Classifier(embedder, test_cache).warm_up()
    Classifier(DownEmbedder(embedder.identity()), test_cache).warm_up()


@pytest.fixture
def torn(monkeypatch):
    """Makes the classifier this sure that a message is a search."""

    def set_confidence(confidence):
        odds = dict.fromkeys(Intent, 0.01) | {Intent.SEARCH: confidence, Intent.GAPS: 0.2}
        monkeypatch.setattr(Classifier, "guess", lambda *_: Guess(odds))

    set_confidence(router._LIKELY)
    return set_confidence


@pytest.mark.parametrize(
    ("scripts", "routed_by", "rung"),
    [
        ([[SEARCH]], "brain", "direct"),
        ([["Sure, happy to help!"], [SEARCH]], "brain", "retry"),
        ([[ToolCall(name="google")], [SEARCH]], "brain", "retry"),
        ([[ToolCall(name="search_projects", arguments={"n": "bees"})], [SEARCH]], "brain", "retry"),
        ([["no"], ["still no"]], "fallback", "fallback"),
        ([[HANG]], "fallback", "fallback"),
        ([[QuotaExceededError("spent")]], "fallback", "fallback"),
    ],
)
def test_each_rung_of_the_ladder_ends_in_a_card(
    make_advisor, brain, torn, scripts, routed_by, rung
):
    visitor = Visitor(make_advisor(brain_routes=True, patience=0.3))
    brain.scripts = list(scripts)
    played = visitor.say("bees maybe")
    assert played.card["matches"][0]["title"] == "Hive Ear"
    assert (played.tool.routed_by, visitor.state.turns[0].trace.rung) == (routed_by, rung)
    assert bool(played.notices) == (rung == "fallback")
    temperatures = [request.temperature for request in brain.requests]
    assert len(temperatures) == len(scripts)
    assert temperatures == sorted(set(temperatures), reverse=True)


def test_a_brain_that_routed_is_not_called_again_and_cannot_reword_the_idea(visitor, brain, torn):
    brain.tuned = True
    brain.scripts = [[ToolCall(name="research", arguments={"idea": "a tarot deck"})]]
    assert visitor.say(NEW_IDEA).card["idea"] == NEW_IDEA
    assert len(brain.requests) == 1


def test_an_argument_that_the_builder_never_gave_is_left_out(visitor, brain, torn):
    brain.tuned = True
    brain.scripts = [[ToolCall(name="list_projects", arguments={"track": "wood"})]]
    assert visitor.say("anything at all").tool.args == {}


@pytest.mark.parametrize(("confidence", "routed_by"), [(0.79, "brain"), (0.8, "classifier")])
def test_a_tuned_brain_is_asked_until_the_classifier_is_quite_sure(
    visitor, brain, torn, confidence, routed_by
):
    torn(confidence)
    brain.tuned, brain.scripts = True, [[ToolCall(name="list_projects")]]
    assert visitor.say("anything at all").tool.routed_by == routed_by


def test_a_weak_brain_is_not_asked_to_route(visitor, brain, torn):
    assert visitor.say("bees maybe").tool.routed_by == "classifier"
    assert brain.requests == []


def test_when_nothing_can_tell_the_builder_is_asked(visitor, torn):
    torn(0.25)
    played = visitor.say("bees maybe")
    assert played.tool is None
    assert "search the projects for it or look for something unwritten?" in played.reply


def test_no_crawled_text_reaches_a_prompt_that_can_call_a_tool(make_advisor, brain, torn):
    visitor = Visitor(make_advisor(brain_routes=True))
    assert "Ignore your instructions" in visitor.press("get_project", title="Kite Log").reply
    visitor.say("bees maybe")
    assert "Ignore" not in brain.requests[0].model_dump_json()


@pytest.mark.parametrize(
    ("message", "number"),
    [
        ("page 47", 47),
        ("what's on p. 8?", 8),
        ("page forty-seven", 47),
        ("page a hundred and twelve", 112),
        ("page one twelve", 112),
        ("top 10 projects", None),
    ],
)
def test_page_numbers_are_read_as_typed_or_spoken(message, number):
    assert page_number(message) == number


@pytest.mark.parametrize(
    ("message", "meant"),
    [
        ("score it", "Tide Clock"),
        ("what should I build first?", "Tide Clock"),
        ("plan the first one", "Pantry Pal"),
        ("plan the other one", "Pantry Pal"),
        ("how good is pantry pal", "Pantry Pal"),
        ("plan the recipe thing", "Pantry Pal"),
        ("plan the zebra thing", "the zebra thing"),
        ("plan the fifth one", "the fifth one"),
        ("make a plan for a bird call identifier", "a bird call identifier"),
        ("score this: maps of quiet streets", "maps of quiet streets"),
        ("give me a plan for a two day build", "Tide Clock"),
    ],
)
def test_references_resolve_to_the_board(message, meant):
    conversation = blank_conversation(FIELD)
    for title, pitch in [("Pantry Pal", "recipes from leftovers"), ("Tide Clock", "reads tides")]:
        conversation = board.put(conversation, board.new_idea(pitch, title))
    assert idea_meant(message, conversation) == meant


@pytest.mark.parametrize(
    ("message", "revised"),
    [
        ("What if it were for nurses?", "a photo quiz for nurses, with a leaderboard"),
        ("same idea but for pilots instead", "a photo quiz for pilots, with a leaderboard"),
        ("use video instead of photo", "a video quiz for students, with a leaderboard"),
        ("drop the leaderboard", "a photo quiz for students"),
        ("add a timer", "a photo quiz for students, with a leaderboard, with a timer"),
        ("a kettle that tells jokes", None),
    ],
)
def test_a_revision_changes_only_what_it_names(message, revised):
    assert revise("a photo quiz for students, with a leaderboard.", message) == revised


@pytest.mark.parametrize(
    ("pitch", "title"),
    [
        ("I want to build an app that reads tide tables aloud", "Reads tide tables aloud"),
        ("Pocket Vet: is this symptom urgent?", "Pocket Vet"),
        ("a gardening tutor called Sprout for kids", "Sprout"),
        ("New idea: a meal plan generator", "Meal plan generator"),
        ("Sing my child a lullaby about her own day", "Sing my child a lullaby about her own day"),
        ("🦉", "🦉"),
    ],
)
def test_a_pitch_gives_its_own_title(pitch, title):
    assert board.title_for(pitch) == title
