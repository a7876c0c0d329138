"""The training examples: the prompts that the advisor sends, with the answers that it hopes for."""

import random
from collections.abc import Iterator

from rapidfuzz import fuzz, process, utils

from almanac_advisor.prompts import NO_TOOL, CountTokens, routing_request, voice_request
from almanac_advisor.replies.brief import Cue
from almanac_advisor.replies.facts import FactCheck
from almanac_advisor.replies.sentences import split_sentences
from almanac_advisor.routing.examples import load_examples
from almanac_cli.training.lora.recipe import Example
from almanac_cli.training.material import Material, load_material
from almanac_cli.training.messages import Labelled, MessageWriter, conversation_with
from almanac_contracts.models import TextDelta
from almanac_contracts.plans import Profile

# A classifier's example this like a test message is the same phrasing, and is left out.
_SAME_PHRASING = 80
_SCORES_PER_IDEA = 2


def training_examples(count_tokens: CountTokens) -> list[Example]:
    material = load_material("train")
    return [*_calls(material, count_tokens), *_replies(material, count_tokens)]


def held_out_messages() -> list[Labelled]:
    return list(MessageWriter(load_material("test")).messages())


def written_replies(material: Material) -> Iterator[tuple[Cue, str]]:
    """For each idea, one reply on every occasion, and a few of those that follow a score."""
    chance = random.Random(0)
    scores = [reply for reply in material.replies if reply.occasion == "score"]
    others = [reply for reply in material.replies if reply.occasion != "score"]
    for idea in material.ideas:
        for reply in others + chance.sample(scores, _SCORES_PER_IDEA):
            cue = Cue(reply.occasion, idea.pitch, reply.fact, is_echo=reply.occasion == "echo")
            yield cue, chance.choice(reply.frames).format_map(dict(idea))


def objections(cue: Cue, reply: str, lead: str = "") -> list[str | None]:
    """The fact check's answer to each sentence."""
    check = FactCheck(cue, lead)
    return [check.objection(sentence) for sentence in split_sentences([TextDelta(text=reply)])]


def _calls(material: Material, count_tokens: CountTokens) -> Iterator[Example]:
    def example(labelled: Labelled, *, name_only: bool) -> Example:
        request = routing_request(
            labelled.message, labelled.conversation, tuned=True, count_tokens=count_tokens
        )
        return Example(request, labelled.call, name_only)

    writer = MessageWriter(material)
    for labelled in writer.messages():
        yield example(labelled, name_only=False)
    # The classifier's examples have no arguments, so they teach only the choice of tool.
    held_out = [utils.default_process(labelled.message) for labelled in held_out_messages()]
    for known in load_examples():
        message = utils.default_process(known.message)
        if not process.extractOne(
            message, held_out, scorer=fuzz.ratio, score_cutoff=_SAME_PHRASING
        ):
            labelled = writer.on_some_board(known.message, known.intent.tool or NO_TOOL.name)
            yield example(labelled, name_only=True)


def _replies(material: Material, count_tokens: CountTokens) -> Iterator[Example]:
    """Only those that the fact check would let through whole."""
    pick = random.Random(0).choice
    slots = material.slots
    for cue, reply in written_replies(material):
        known = Profile(skills=pick(slots["skill"]), time=pick(slots["time"]))
        profile = pick((known, Profile(), Profile(), Profile(), Profile()))
        conversation = conversation_with([]).model_copy(update={"profile": profile})
        if not any(objections(cue, reply)):
            request = voice_request(cue, conversation, tuned=True, count_tokens=count_tokens)
            yield Example(request, reply)
