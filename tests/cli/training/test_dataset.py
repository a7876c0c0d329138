import pytest
from rapidfuzz.utils import default_process

from almanac_advisor.prompts import MAX_TUNED_TOKENS, ROUTING_TOOLS
from almanac_advisor.tools import TOOLS
from almanac_brain.runtimes.pretrained import ChatTokenizer
from almanac_cli.training.dataset import (
    held_out_messages,
    objections,
    training_examples,
    written_replies,
)
from almanac_cli.training.material import load_material
from almanac_serving.weights import fetch
from tests.support.models import SMOLLM

TRAIN, TEST = load_material("train"), load_material("test")


@pytest.fixture(scope="module")
def count_tokens():
    tokenizer = ChatTokenizer(fetch(SMOLLM, ""))
    return lambda text: len(tokenizer.encode(text))


@pytest.fixture(scope="module")
def examples(count_tokens):
    return training_examples(count_tokens)


def test_no_phrasing_is_on_both_sides_and_each_side_has_every_tool():
    train, test = ({default_process(p.template) for p in side.phrasings} for side in (TRAIN, TEST))
    assert not train & test
    for side in (TRAIN, TEST):
        assert {p.tool for p in side.phrasings} == {tool.name for tool in ROUTING_TOOLS}


def test_no_held_out_message_or_idea_reaches_a_training_prompt(examples):
    prompts = [example.request.messages[-1].content for example in examples]
    trained = {default_process(prompt.rpartition("Message: ")[2]) for prompt in prompts}
    assert not trained & {default_process(each.message) for each in held_out_messages()}
    everything = "\n".join(prompts)
    assert not [idea for idea in TEST.ideas if idea.pitch in everything]


def test_every_call_taught_is_valid_and_in_the_order_that_the_grammar_enforces(examples):
    declared = {tool.name: list(tool.parameters["properties"]) for tool in ROUTING_TOOLS}
    calls = [e.answer for e in examples if not (e.name_only or isinstance(e.answer, str))]
    for call in calls:
        assert list(call.arguments) == [key for key in declared[call.name] if key in call.arguments]
        if declared[call.name]:
            TOOLS[call.name].validate(call.arguments)
    assert len(calls) > 500


def test_prompts_are_short(examples, count_tokens):
    texts = ("\n".join(message.content for message in each.request.messages) for each in examples)
    assert max(map(count_tokens, texts)) < MAX_TUNED_TOKENS


def test_the_fact_check_lets_the_written_replies_through():
    replies = list(written_replies(TRAIN))
    passed = [reply for cue, reply in replies if not any(objections(cue, reply))]
    assert len(passed) > 0.9 * len(replies)
