"""The bake-off for the compact brain: reading pairs, tool rounds, and questions about pages.

python -m tests.measure.brains MODEL [PAIRS TOOLS QUESTIONS]

The three numbers take only the first so many of each. All the cases are model-labelled.
"""

import json
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from threading import Event

from sklearn.metrics import roc_auc_score

from almanac_cli.evaluation.dialogues import read_dialogues
from almanac_contracts.fields import DEFAULT_FIELD
from almanac_contracts.models import BrainRequest, ChatMessage, TextDelta, ToolCall, ToolSpec
from almanac_gateway.wiring import Wiring
from almanac_search.verdict.asking import ask_brain
from almanac_search.verdict.examples import labelled_pairs
from almanac_serving.settings import Settings

DATA = Path(__file__).parents[1] / "data"
# Each tool's description, its argument, its result, and what of that an answer must hold.
TOOLS = {
    "get_weather": ("The weather in a city now.", "city", '{"celsius": 17}', "17"),
    "get_price": ("An item's price in our shop.", "item", '{"dollars": 38}', "38"),
    "track_order": ("Where an order is.", "number", '{"arrives": "Friday"}', "friday"),
    "count_stock": ("How many of an item we hold.", "item", '{"in_stock": 64}', "64"),
}
SPECS = tuple(
    ToolSpec(
        name=name,
        description=description,
        parameters={"type": "object", "properties": {key: {"type": "string"}}, "required": [key]},
    )
    for name, (description, key, *_) in TOOLS.items()
)


def lines(name):
    return [json.loads(line) for line in (DATA / name).read_bytes().splitlines()]


def said(brain, messages, tools=()):
    request = BrainRequest(messages=tuple(messages), tools=tools, max_tokens=48, temperature=0)
    outputs = list(brain.stream(request, Event()))
    text = "".join(each.text for each in outputs if isinstance(each, TextDelta))
    return text.lower(), [each for each in outputs if isinstance(each, ToolCall)]


def tool_round(brain, case):
    """It must call the right tool and answer from the result, or else answer with no call."""
    messages = [ChatMessage(role="user", content=case["message"])]
    text, calls = said(brain, messages, SPECS)
    passed = not calls and case["tool"] is None and case["has"] in text
    if [call.name for call in calls] == [case["tool"]] and case["has"] in str(calls).lower():
        *_, result, fact = TOOLS[case["tool"]]
        messages.append(ChatMessage(role="assistant", tool_calls=tuple(calls)))
        text, calls = said(brain, [*messages, ChatMessage(role="tool", content=result)], SPECS)
        passed = not calls and fact in text
    if not passed:
        print(f"  missed: {case['message']} -> {text!r} {calls}", flush=True)
    return passed


def questions(field):
    """Yields each question whose answer is in the pages closest to its dialogue, with those."""
    for dialogue in (each.model_dump() for each in read_dialogues(None)):
        for at, turn in enumerate(dialogue["turns"]):
            so_far = [each["message"] for each in dialogue["turns"][: at + 1]]
            pages = (field.page(match.page) for match in field.search(" ".join(so_far), 2))
            evidence = "\n".join(f"{page.title}: {page.description}" for page in pages)
            if turn["answer_has"] and holds(evidence.lower(), turn["answer_has"]):
                asked = f"{evidence}\n\nEarlier: {' / '.join(so_far[:-1])}\nNow: {so_far[-1]}"
                yield asked, turn["answer_has"]


def holds(text, groups):
    return all(any(word in text for word in group) for group in groups)


def answers(brain, question):
    asked, groups = question
    task = "Answer the builder's last message in one sentence, from these projects. Name them."
    messages = [ChatMessage(role="system", content=task), ChatMessage(role="user", content=asked)]
    return holds(said(brain, messages)[0], groups)


def main(model, *limits):
    wiring = Wiring(Settings(brain_model=model))
    brain = wiring.brain
    n_pairs, n_tools, n_questions = map(int, limits) if limits else (None,) * 3
    if pairs := labelled_pairs()[:n_pairs]:
        odds = [ask_brain(brain, pair.idea, [pair.page], Event())[0] for pair in pairs]
        print(f"pairs: AUC {roc_auc_score([p.same for p in pairs], odds):.2f} on {len(pairs)}")
    asked = list(questions(wiring.library.open(DEFAULT_FIELD)))[:n_questions]
    cases = lines("tool-cases.jsonl")[:n_tools]
    with ThreadPoolExecutor(4) as pool:
        for name, trial, some in (("tools", tool_round, cases), ("questions", answers, asked)):
            passes = list(pool.map(partial(trial, brain), some))
            print(f"{name}: {sum(passes)} of {len(passes)}; the first 20: {sum(passes[:20])}")


if __name__ == "__main__":
    main(*sys.argv[1:])
