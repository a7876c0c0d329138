"""The training examples: the advisor's prompt for understanding, and the answers it hopes for."""

import random
from collections.abc import Iterator

from rapidfuzz import fuzz, process, utils

from almanac_advisor.routing.examples import load_examples
from almanac_advisor.routing.intents import Intent
from almanac_advisor.routing.understanding import as_answer, understanding_request
from almanac_cli.training.lora.recipe import Example
from almanac_cli.training.material import load_material
from almanac_cli.training.messages import NO_TOOL, Labelled, MessageWriter

# A classifier's example this like a test message is the same phrasing, and is left out.
_SAME_PHRASING = 80
_INTENTS = [intent for intent in Intent if intent is not Intent.SEVERAL]
# The classifier's examples do not give the text that these need.
_WITH_TEXT = (Intent.REVISE, Intent.SEARCH)


def held_out_messages() -> list[Labelled]:
    return list(MessageWriter(load_material("test")).messages())


def training_examples() -> list[Example]:
    chance, examples = random.Random(0), []
    for labelled, intent, text in _labelled_intents():
        # The brain is asked where the classifier is torn, so the right hint is not always first.
        likely = dict.fromkeys(chance.sample([intent, *chance.sample(_INTENTS, 2)], 3))
        request = understanding_request(labelled.message, labelled.conversation, [*likely])
        answer = as_answer((intent, text))
        is_unfinished = intent in _WITH_TEXT and not text
        known = answer.partition('", "text"')[0] if is_unfinished else answer
        examples.append(Example(request, known, is_unfinished))
    return examples


def _labelled_intents() -> Iterator[tuple[Labelled, Intent, str]]:
    writer = MessageWriter(load_material("train"))
    for labelled in writer.messages():
        name, arguments = labelled.call.name, labelled.call.arguments
        if name == "update_profile":
            yield labelled, Intent(str(arguments["field"])), ""
        elif name != NO_TOOL:
            intent = (
                Intent.SAVE if name == "save_idea" else next(i for i in Intent if i.tool == name)
            )
            yield labelled, intent, str(arguments.get("query", ""))
    held_out = [utils.default_process(labelled.message) for labelled in held_out_messages()]
    for known in load_examples():
        message = utils.default_process(known.message)
        twin = process.extractOne(message, held_out, scorer=fuzz.ratio, score_cutoff=_SAME_PHRASING)
        if known.intent in _INTENTS and not twin:
            labelled = writer.on_some_board(known.message, known.intent.tool or NO_TOOL)
            yield labelled, known.intent, ""
