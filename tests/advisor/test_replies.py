from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from transformers import AutoTokenizer

from almanac_advisor import board, prompts
from almanac_advisor.replies.brief import Cue
from almanac_advisor.replies.facts import FactCheck
from almanac_advisor.replies.sentences import split_sentences
from almanac_contracts.models import TextDelta
from almanac_contracts.pages import PageRef
from almanac_contracts.plans import Profile
from almanac_serving.weights import fetch
from tests.advisor.scripted import NEW_IDEA, OTHER_IDEA
from tests.support.models import SMOLLM

PAGE = PageRef(id="r", field="fair", page=47, title="Receipt Reader")
ECHO = Cue("echo", "scan my supermarket receipts", is_echo=True, pages=(PAGE,))
UNWRITTEN = Cue("unwritten", "sort trash into 3 bins from a photo")
CLOSE = Cue("unwritten", UNWRITTEN.idea, sure=False)


@pytest.mark.parametrize(
    ("cue", "sentence", "objection"),
    [
        (ECHO, "Try it on faded receipts from a market stall.", None),
        (ECHO, "Unlike Receipt Reader on page 47, yours could scan handwriting.", None),
        (UNWRITTEN, "Check that greasy trash lands in the right one of the 3 bins.", None),
        (ECHO, "Page 12 scans receipts for small shops.", "page not on the card"),
        (ECHO, "About 80% of receipts fade within a year.", "figure not on the card"),
        (ECHO, "Three other projects scan receipts badly.", "figure not on the card"),
        (ECHO, "Have a look at Expensify for faded receipts.", "name not on the card"),
        (ECHO, 'It resembles "slip wizard" in scanning receipts.', "name not on the card"),
        (ECHO, "Nobody has built a receipt scanner like this.", "contradicts the verdict"),
        (ECHO, "Scanning receipts is a very original thought.", "contradicts the verdict"),
        (UNWRITTEN, "Sorting trash has already been done.", "contradicts the verdict"),
        (CLOSE, "Nobody has built a sorter for greasy trash.", "surer than the verdict"),
        (CLOSE, "Check that greasy trash lands in the right bin.", None),
        (ECHO, "Only a lazy person would scan receipts.", "mocks"),
        (ECHO, "As an AI, I love to scan receipts.", "out of character"),
        (ECHO, "Scan receipts at https://example.org today.", "markup"),
        (ECHO, "You could scan the receipts and then", "unfinished"),
        (ECHO, "Scan my supermarket receipts.", "repeats"),
        (ECHO, "Scan it and file it and file it and file it and file it.", "repeats"),
        (ECHO, "Tailor the receipts to apprentice electricians.", "repeats"),
        (ECHO, "The weather in spring is often changeable.", "rambles"),
    ],
)
def test_a_sentence_is_shown_only_if_it_is_true_and_welcome(cue, sentence, objection):
    assert FactCheck(cue).objection(sentence) == objection


def test_a_sentence_is_judged_with_the_one_before_it():
    facts = FactCheck(ECHO)
    assert facts.objection("Use Expensify for your receipts.")
    assert facts.objection("It would scan faded paper well.") == "leans on a withheld sentence"
    assert facts.objection("Try faded receipts from a market stall.") is None
    assert facts.objection("Who would lend you a shoebox of them?") is None
    assert facts.objection("Try faded receipts from a market stall!") == "repeats"


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.lists(st.integers(0, 80)))
def test_sentences_are_the_same_however_the_stream_is_cut(cuts):
    sentences = ["Use a 3.5 inch screen, e.g. a spare one.", "Say “go!”", "Who is it for?", "And"]
    text = " ".join(sentences)
    edges = [0, *sorted(cuts), len(text)]
    deltas = [TextDelta(text=text[a:b]) for a, b in pairwise(edges)]
    assert list(split_sentences(deltas)) == sentences


@pytest.mark.parametrize("filler", ["meal plan ", "🦉𓀀"])
@pytest.mark.parametrize(("tuned", "budget"), [(False, 1200), (True, 200)])
def test_the_context_fits_its_budget_however_much_was_said(visitor, filler, tuned, budget):
    tokenizer = AutoTokenizer.from_pretrained(fetch(SMOLLM, "the test's model"))
    long = (filler * 4000)[:4000]
    visitor.say(NEW_IDEA)
    turn = visitor.state.turns[0].model_copy(update={"message": long, "reply": long})
    conversation = visitor.state.model_copy(
        update={
            "turns": (turn,) * 500,
            "board": tuple(board.new_idea(long, long[:120]) for _ in range(100)),
            "profile": Profile(skills=long, time=long, preferences=long, constraints=long),
        }
    )
    how = {"tuned": tuned, "count_tokens": lambda text: len(tokenizer.encode(text))}
    for request in (
        prompts.routing_request(long, conversation, retry=True, **how),
        prompts.voice_request(Cue("echo", long, long), conversation, **how),
    ):
        messages = [{"role": m.role, "content": m.content} for m in request.messages]
        prompt = tokenizer.apply_chat_template(messages, add_generation_prompt=True, tokenize=False)
        assert len(tokenizer.encode(prompt)) < budget


def test_only_the_last_message_varies_so_that_the_rest_can_be_cached(visitor, brain):
    visitor.say(NEW_IDEA)
    visitor.say("I know python")
    visitor.say(OTHER_IDEA)
    first, second = (request.messages for request in brain.requests)
    assert first[:-1] == second[:-1]
    assert "python" in second[-1].content
