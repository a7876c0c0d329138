import pytest
from rapidfuzz.utils import default_process

from almanac_advisor.routing.intents import Intent
from almanac_advisor.routing.understanding import Wishes
from almanac_cli.training.dataset import held_out_messages, training_examples
from almanac_cli.training.material import load_material

TRAIN, TEST = load_material("train"), load_material("test")


@pytest.fixture(scope="module")
def examples():
    return training_examples()


def test_no_phrasing_is_on_both_sides_and_each_side_has_every_tool():
    train, test = ({default_process(p.template) for p in side.phrasings} for side in (TRAIN, TEST))
    assert not train & test
    assert {p.tool for p in TRAIN.phrasings} == {p.tool for p in TEST.phrasings}


def test_no_held_out_message_or_idea_reaches_a_training_prompt(examples):
    prompts = [example.request.messages[-1].content for example in examples]
    trained = {
        default_process(prompt.rpartition("Message: ")[2].splitlines()[0]) for prompt in prompts
    }
    assert not trained & {default_process(each.message) for each in held_out_messages()}
    everything = "\n".join(prompts)
    assert not [idea for idea in TEST.ideas if idea.pitch in everything]


def test_every_intent_is_taught_in_the_shape_that_the_advisor_reads(examples):
    whole = [each.answer + ('", "text": ""}]' if each.unfinished else "") for each in examples]
    taught = {wish.intent for answer in whole for wish in Wishes.model_validate_json(answer).root}
    assert taught == set(Intent) - {Intent.SEVERAL}


def test_the_examples_share_one_beginning_which_a_step_reads_once(examples):
    assert len({example.request.messages[:-1] for example in examples}) == 1
