"""How often a message reaches the right tool with the right arguments, with no brain.

    python tests/measure/routing.py tests/advisor/routing.jsonl

The messages speak of a board that holds "Lullaby Loom" and, active, "Bill Whisperer".
"""

import json
import sys
from itertools import islice
from pathlib import Path
from threading import Event

from almanac_advisor.routing.examples import load_examples
from almanac_contracts.events import Action, TurnRequest
from almanac_contracts.packs import fold
from almanac_gateway.wiring import Wiring

BOARD = {
    "Lullaby Loom": "Weaves a child's day into a personal lullaby.",
    "Bill Whisperer": "Explains a confusing household bill in plain words.",
}


def route(advisor, message, field):
    """The turn's `tool` event, or nothing."""
    session_id = advisor.memory.begin(field).session_id
    for title, pitch in BOARD.items():
        save = Action(tool="save_idea", args={"title": title, "pitch": pitch})
        advisor.run_tool(save, session_id=session_id)
    request = TurnRequest(message=message, session_id=session_id)
    _start, second = islice(advisor.turn(request, Event(), prose=False), 2)
    advisor.memory.delete(session_id)
    return second if second.type == "tool" else None


def measure(advisor, path, field="build-small"):
    rows = [json.loads(line) for line in Path(path).read_text("utf-8").splitlines()]
    # A few stock phrases were written for both sets. They are not unseen, so they do not count.
    seen = {fold(example.message) for example in load_examples()}
    rows = [row for row in rows if fold(row["message"]) not in seen]
    right, traps, arguments = [], [], []
    for row in rows:
        tool = route(advisor, row["message"], field)
        right.append((tool.name if tool else "none") == row["tool"])
        if row.get("trap"):
            traps.append(right[-1])
        if right[-1] and row["args"]:
            arguments.append(
                all(_same(tool.args.get(name), value) for name, value in row["args"].items())
            )
    scores = {"tool": right, "traps": traps, "arguments": arguments}
    return {name: (sum(hits), len(hits)) for name, hits in scores.items()}


def _same(got, wanted):
    return sorted(got or []) == sorted(wanted) if isinstance(wanted, list) else got == wanted


if __name__ == "__main__":
    advisor = Wiring().advisor
    advisor.warm_up()
    for name, (hits, total) in measure(advisor, sys.argv[1]).items():
        print(f"{name}: {hits}/{total} = {hits / total:.3f}")
