import pytest

from almanac_index.packs import load_pack
from almanac_search.library import FieldLibrary
from tests.advisor.scripted import NEW_IDEA, Visitor
from tests.support.fields import BUILT_IDEA, RECORDS


def told(brain):
    return brain.requests[-1].messages[-1].content


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("when do submissions close?", "15 June"),
        ("can I use a 70B model?", "32B"),
        ("what is the llama champion badge?", "llama.cpp"),
        ("what are the rules", "32B"),
        ("how many projects are there?", "14 pages"),
        ("what is everyone building?", "largest themes"),
        ("who won last year?", "no record"),
        ("which track should I enter?", "reads as Backyard AI"),
        ("why is originality so low?", "Receipt Reader (page 1) already does this"),
        ("who is going for off the grid?", "Off the Grid holds 0 pages"),
        ("hello there", "Mothback"),
    ],
)
def test_a_look_up_needs_no_brain_and_leaves_the_board_alone(visitor, brain, question, answer):
    visitor.say(BUILT_IDEA)
    board = visitor.state.board
    assert answer in visitor.say(question).reply
    assert (brain.requests, visitor.state.board) == ([], board)


def test_a_pages_models_and_the_models_of_similar_pages_are_looked_up(builder, make_advisor, brain):
    models = ("Qwen/Qwen2.5-VL-72B-Instruct", "openbmb/MiniCPM-V-4")
    records = [RECORDS[0].model_copy(update={"models": models}), *RECORDS[1:]]
    builder.build("listed", records, pack=load_pack("build-small"))
    visitor = Visitor(make_advisor(library=FieldLibrary(builder)), "listed")
    visitor.say(BUILT_IDEA)
    assert all(model in visitor.say("what model does it use?").reply for model in models)
    advised = visitor.say("which model should I use?").reply
    assert [model in advised for model in models] == [False, True]
    assert brain.requests == []


def test_theirs_is_the_page_cited_last_unless_another_is_named(visitor, brain):
    visitor.say(BUILT_IDEA)
    visitor.say("does theirs work offline?")
    assert RECORDS[0].description in told(brain)
    assert visitor.say("does Hive Ear work offline?").card["project"]["title"] == "Hive Ear"
    visitor.say("thanks")
    assert visitor.say("how many likes does it have?").events[-1].cited[0].title == "Hive Ear"
    assert "Hive Ear" in told(brain) and "Receipt Reader" not in told(brain)


def test_an_invented_figure_is_withheld_and_the_page_is_quoted(visitor, brain):
    visitor.say(BUILT_IDEA)
    brain.scripts = [["It has 4,000 users."]]
    reply = visitor.say("how many people use it?").reply
    assert "4,000" not in reply and RECORDS[0].description in reply


@pytest.mark.parametrize(
    ("idea", "job"), [(BUILT_IDEA, "same core job"), (NEW_IDEA, "different job")]
)
def test_code_says_whether_the_job_is_the_same_and_the_brain_how(visitor, brain, idea, job):
    visitor.say(idea)
    brain.scripts = [["Theirs reads photos."]]
    reply = visitor.say("how is mine different from Receipt Reader?").reply
    assert job in reply and reply.endswith("Theirs reads photos.")
    assert idea in told(brain) and RECORDS[0].description in told(brain)


def test_advice_rests_on_a_shipped_note(visitor, brain):
    visitor.say(BUILT_IDEA)
    visitor.say("would a vision model be better than OCR for this?")
    assert "Plain OCR is quick" in told(brain) and BUILT_IDEA in told(brain)


def test_a_follow_up_is_about_the_prize_that_was_just_named(visitor, brain):
    visitor.say("what is the codex prize?")
    visitor.say("how do I qualify?")
    assert "commits attributed to Codex" in told(brain)


def test_a_question_about_all_the_prizes_is_not_about_the_last_one(visitor, brain):
    visitor.say("what is the codex prize?")
    reply = visitor.say("What prizes are there?").reply
    assert reply.startswith("About $48,000") and not brain.requests


@pytest.mark.parametrize("question", ["what's tiny titan", "Tell me about Tiny Titan?"])
def test_a_prizes_name_is_not_taken_for_a_pages_title(visitor, question):
    assert visitor.say(question).reply.startswith("Tiny Titan:")
