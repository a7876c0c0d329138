"""What the brain writes for one idea: its gaps, and the sketch behind its plan and seal."""

import pytest

from almanac_contracts.events import Action
from tests.advisor.scripted import FIELD, HANG, NEW_IDEA, OTHER_IDEA
from tests.support.fields import BUILT_IDEA

SKETCH = {
    "input": "A recording of the oars",
    "job": "hear which rower is late",
    "model": "sound classifier",
    "result": "a beat to follow",
    "risk": "wind may drown the splashes",
}


def draft(title, pitch):
    return [{"pitch": pitch, "title": title}]


PEOPLE, YES, NO = [{"people": "lorry drivers"}], ["Yes"], ["No"]
TROUBLES = [{"troubles": [f"Trouble {n}." for n in range(5)]}]
# None of the bank's five nearest problems is theirs.
UP_TO_DRAFTS = (PEOPLE, *[NO] * 5, TROUBLES)
PARKING = draft("Last Bay", "An app that finds lorry drivers a free parking space for the night.")


def test_only_fresh_sound_gaps_that_pass_the_verdict_are_offered(visitor, brain, checks):
    checks.changes = {"sure": True}
    visitor.say(NEW_IDEA)
    brain.scripts = [
        *UP_TO_DRAFTS,
        draft("Reworded", f"{NEW_IDEA}, by phone"),
        *(draft("Built", BUILT_IDEA), YES),
        draft("Linked", "Truckers visit https://example.org to find a mechanic who is awake."),
        *(draft("Silly", "Truckers photograph a tyre, and learn tomorrow's lottery numbers."), NO),
        *(PARKING, YES),
    ]
    played = visitor.say("write bolder")
    first, *banked = played.card["gaps"]
    assert [event.gap.title for event in played.all("gap")] == [first["title"]] == ["Last Bay"]
    assert f"differs from the closest, {first['near'][0]['title']}" in first["why"]
    dropped = {"Reworded", "Built", "Linked", "Silly"}
    assert len(banked) == 2 and not dropped & {gap["title"] for gap in banked}
    asked = [request.messages[-1].content for request in brain.requests]
    seeds = [text for text in asked if "Trouble:" in text]
    assert len(set(seeds)) == 5
    assert all("lorry drivers" in seed and NEW_IDEA not in seed for seed in seeds)


def test_the_banks_problems_for_these_people_come_first_unless_they_are_the_idea(visitor, brain):
    visitor.say(NEW_IDEA)
    brain.scripts = [PEOPLE, NO, *(YES, YES), *(YES, NO), NO, NO]
    played = visitor.say("write bolder")
    anothers, the_idea, _, theirs = (
        request.messages[-1].content.partition("App: ")[2] for request in brain.requests[1:5]
    )
    pitches = [gap["pitch"] for gap in played.card["gaps"]]
    assert pitches[:2] == [theirs, anothers] and the_idea not in pitches
    assert [event.gap.pitch for event in played.all("gap")] == [theirs]


def test_a_gap_is_sent_while_the_next_is_being_written(visitor, brain, checks):
    checks.changes = {"sure": True}
    visitor.say(NEW_IDEA)
    brain.scripts = [*UP_TO_DRAFTS, PARKING, YES, [HANG]]
    events = visitor.stream("write bolder")
    assert next(event for event in events if event.type == "gap").gap.title == "Last Bay"
    events.close()


def test_gaps_are_written_for_the_builder_and_their_prize(visitor, brain):
    visitor.press("update_profile", field="skills", value="Unity")
    visitor.press("set_goals", goals=["offgrid"])
    brain.scripts = [*UP_TO_DRAFTS]
    visitor.press("find_whitespace", **{"for": NEW_IDEA})
    assert "Builder: Unity; Off the Grid" in brain.requests[-1].messages[-1].content


def test_a_plan_and_a_seal_name_the_ideas_own_input_model_and_result(visitor, brain):
    before = visitor.say(OTHER_IDEA).card
    brain.scripts = [[SKETCH]]
    steps = " ".join(step["detail"] for step in visitor.press("make_plan").card["steps"])
    for phrase in ("a recording of the oars", "sound classifier", "a beat to follow"):
        assert phrase in steps
    after = visitor.press("score_idea").card
    assert "hear which rower is late" in after["seal"]["ai_necessity"]["reasons"][0]
    assert after["total"] == before["total"]
    assert "a beat to follow" in visitor.advisor.field_notes(visitor.id)
    assert len(brain.requests) == 1


@pytest.mark.parametrize("script", [["not JSON"], [SKETCH], [SKETCH | {"job": "<b>tarot</b>"}]])
def test_a_sketch_that_is_not_about_the_idea_is_not_used(advisor, brain, script):
    brain.scripts = [script]
    plan = advisor.run_tool(Action(tool="make_plan", args={"idea": NEW_IDEA}), FIELD)
    assert plan.steps and "oars" not in plan.model_dump_json()


def test_a_new_pitch_gets_a_new_sketch(visitor, brain):
    visitor.say(OTHER_IDEA)
    brain.scripts = [[SKETCH]]
    visitor.press("make_plan")
    visitor.press("research", idea=NEW_IDEA, revises=visitor.titles[0])
    assert visitor.state.board[0].sketch is None
