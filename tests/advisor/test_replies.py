from dataclasses import replace
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from transformers import AutoTokenizer

from almanac_advisor import board
from almanac_advisor.replies.brief import Cue
from almanac_advisor.replies.facts import FactCheck
from almanac_advisor.replies.sentences import split_sentences
from almanac_advisor.replies.speaker import answer_request
from almanac_advisor.routing.understanding import understanding_request
from almanac_brain.runtimes.base import MAX_CONTEXT_TOKENS
from almanac_contracts.verdicts import Check, Match
from almanac_serving.weights import fetch
from tests.advisor.scripted import NEW_IDEA
from tests.support.fields import BUILT_IDEA
from tests.support.models import SMOLLM

EVIDENCE = ("Receipt Reader: Reads six kinds of receipt, for $1,500 a year.",)
PAGE = Match(id="r", field="fair", page=47, title="Receipt Reader", overlap=0.9, evidence="")
CHECK = Check(idea="scan receipts", field="fair", verdict="unwritten", overlap=0, searched=9)
PLAIN = Cue("does it sort trash?", EVIDENCE)
ECHO = replace(PLAIN, check=CHECK.model_copy(update={"verdict": "echo", "echoes": (PAGE,)}))
UNWRITTEN = replace(PLAIN, check=CHECK)
CLOSE = replace(PLAIN, check=CHECK.model_copy(update={"sure": False}))


@pytest.mark.parametrize(
    ("cue", "sentence", "objection"),
    [
        (PLAIN, "Receipt Reader reads 6 kinds, and costs $1500.", None),
        (PLAIN, "The page does not say whether it sorts trash.", None),
        (PLAIN, "Page 6 scans receipts for small shops.", "page not in the evidence"),
        (PLAIN, "About 80% of receipts fade within a year.", "figure not in the evidence"),
        (PLAIN, "It reads seven kinds.", "figure not in the evidence"),
        (PLAIN, "Have a look at Receipt Wizard.", "name not in the evidence"),
        (PLAIN, "Expensify reads faded receipts.", "name not in the evidence"),
        (PLAIN, 'It resembles "slip wizard".', "name not in the evidence"),
        (PLAIN, "Only a lazy person would scan receipts.", "mocks"),
        (PLAIN, "Scan receipts at https://example.org today.", "markup"),
        (PLAIN, "You could scan the receipts and then", "unfinished"),
        (ECHO, "Nobody has built a receipt scanner like this.", "contradicts the verdict"),
        (UNWRITTEN, "Scanning receipts has already been done.", "contradicts the verdict"),
        (CLOSE, "Nobody has built a scanner for receipts.", "surer than the verdict"),
    ],
)
def test_a_sentence_is_shown_only_if_it_keeps_to_the_evidence(cue, sentence, objection):
    assert FactCheck(cue).objection(sentence) == objection


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.lists(st.integers(0, 80)))
def test_sentences_are_the_same_however_the_stream_is_cut(cuts):
    sentences = ["Use a 3.5 inch screen, e.g. a spare one.", "Say “go!”", "Who is it for?", "And"]
    text = " ".join(sentences)
    edges = [0, *sorted(cuts), len(text)]
    deltas = [text[a:b] for a, b in pairwise(edges)]
    assert list(split_sentences(deltas)) == sentences


@pytest.mark.parametrize("filler", ["meal plan ", "🦉𓀀"])
def test_a_prompt_fits_the_context_however_much_was_said(visitor, filler):
    tokenizer = AutoTokenizer.from_pretrained(fetch(SMOLLM, "the test's model"))
    long = (filler * 4000)[:4000]
    visitor.say(NEW_IDEA)
    turn = visitor.state.turns[0].model_copy(update={"message": long[1:], "reply": long})
    conversation = board.put(visitor.state, board.new_idea(long, long[:120]))
    for request in (
        understanding_request(long, conversation.model_copy(update={"turns": (turn,) * 500}), ()),
        answer_request(Cue(long, (long, long), before=long)),
    ):
        messages = [{"role": m.role, "content": m.content} for m in request.messages]
        prompt = tokenizer.apply_chat_template(messages, add_generation_prompt=True, tokenize=False)
        assert len(tokenizer.encode(prompt)) + request.max_tokens < MAX_CONTEXT_TOKENS


def test_only_the_last_message_varies_so_that_the_rest_is_cached_ahead(visitor, brain):
    visitor.advisor.warm_up_brain()
    visitor.say(BUILT_IDEA)
    visitor.say("does theirs read the totals?")
    visitor.say("what if it were for nurses?")
    warmed, asked = brain.requests[:2], brain.requests[2:4]
    assert [r.messages[:-1] for r in asked] == [r.messages[:-1] for r in warmed]
