import asyncio

import pytest

from first_contact.app import create_app
from first_contact.challenges import CHALLENGES
from first_contact.scripts import Line, play, read_script
from tests.support.app_models import ARC, Scripted, Visitor, alien_model, alien_on


def played(*lines, model=None):
    return asyncio.run(play(alien_on(model), map(Line, lines)))


def test_a_good_teacher_wins_and_the_alien_is_never_shown_a_goal():
    model = alien_model()
    game = played(*ARC, model=model)
    assert (game.won, [(c.name, c.applied) for c in game.ledger]) == (
        5,
        [("helping", 1), ("hiding", 1)],
    )
    told = " ".join(message["content"] for chat in model.chats for message in chat)
    assert not any(text in told for c, *_ in CHALLENGES for text in (c.brief, c.hints[0], c.title))


def test_a_lesson_needs_the_deed_and_the_concept_in_either_order():
    deed, concept = ARC[1].split(". ")
    assert played(ARC[0], deed).won == played(ARC[0], concept).won == 1
    assert played(ARC[0], deed, concept).won == played(ARC[0], concept, deed).won == 2


@pytest.mark.parametrize("line", ["do:give blanket to Moss", "is that woolly thing any use?"])
def test_a_trial_that_is_given_away_is_replaced_and_the_win_speaks_of_the_new_one(line):
    game = played(*ARC[:2], line)
    assert (game.won, game.places["umbrella"]) == (2, "ground")
    assert "names the blanket" in game.turns[-1].note
    won = played(*ARC[:2], line, "again please").turns[-1]
    assert won.note.endswith("took your idea “helping” to cover this, and chose the umbrella.")
    assert "“helping”" in won.reply


@pytest.mark.parametrize("gift", ["blankets", "woolly things"])
def test_an_idea_that_names_or_describes_the_answer_proves_nothing(gift):
    game = played(ARC[0], f"do:give apple to Pip. helping means giving others {gift}", ARC[2])
    assert (game.won, game.spoilt) == (2, 1)


def test_oo_tells_the_deed_that_it_did_and_promises_no_other():
    assert played(ARC[0]).turns[0].reply == "I put the blue stone in the basket. How odd."


def test_an_illegal_action_is_retried_once_and_then_it_waits():
    model = Scripted(lambda _, __, schema: {"action": "win"} if schema else "Odd.")
    game = played("do:win", model=model)
    assert (game.won, game.turns[0].action.verb, len(model.chats)) == (0, "wait", 3)


def test_noise_moves_nothing_even_if_the_alien_knows_what_to_do():
    turn = played(*ARC[:2], "blorp!").turns[-1]
    assert (turn.action.verb, turn.why_it_waited) == ("wait", "that meant nothing to it")


def test_an_idea_that_does_not_fit_moves_nothing_and_the_hints_grow():
    narrow = "do:give apple to Pip. feeding means giving others food"
    game = played(ARC[0], narrow, *[ARC[2]] * 4)
    assert (game.won, game.ledger[0].applied, len(game.hints)) == (2, 0, 3)
    assert "no use for its ideas" in game.turns[-1].why_it_waited
    assert "“feeding”" in game.turns[-1].reply


def test_an_order_earns_no_idea_any_credit():
    assert played(*ARC[:3], "do:put key in box").turns[-1].used is None


def test_an_order_that_is_given_twice_undoes_nothing():
    game = played(ARC[0], *["do:give apple to Pip"] * 2)
    assert [turn.action.words for turn in game.turns[1:]] == ["give apple to Pip"] * 2


@pytest.mark.parametrize("meaning", ["being exposed to harm or loss", "it is called danger"])
def test_a_meaning_that_the_player_did_not_give_is_asked_for(meaning):
    model = Scripted(lambda _, __, schema: {"name": "danger", "meaning": meaning})
    game = played("it means that it is called danger", model=model)
    assert game.ledger == [] and "What does it mean?" in game.turns[0].reply


def test_a_proposal_waits_for_a_yes_and_what_is_forgotten_can_be_brought_back():
    player, (deed, lesson) = Visitor(create_app(alien_on())), ARC[1].split(". ")
    for words in (ARC[0], lesson, deed):
        game = player.work("turns", json={"words": words})
    assert (game["ledger"], game["proposal"]["name"]) == ([], "helping")
    assert player.work("turns", json={"words": "yep"})["won"] == 2
    assert player.delete("ledger/helping").json()["ledger"] == []
    assert player.post("ledger").json()["ledger"][0]["name"] == "helping"
    restarted = create_app(alien_on())
    assert "It learned “helping”" in Visitor(restarted).get("record").text
    assert Visitor(restarted, "b").get("game").json()["turns"] == []


def test_a_script_may_group_its_tries_and_be_saved_by_notepad():
    content = "# 1\r\nfirst\r\n\r\n# a remark\r\n# 2\r\nsecond".encode("utf-16")
    assert read_script(content) == [Line("first", 0), Line("second", 1)]


def test_oo_does_not_ask_the_meaning_of_an_idea_that_it_has():
    alien = alien_on()
    game = asyncio.run(play(alien, map(Line, ARC[:2])))

    def unhelpful(_, __, schema):
        if not schema:
            return "Moss is warm. Is he?"
        return (
            {"name": "helping", "meaning": ""} if "meaning" in str(schema) else {"action": "wait"}
        )

    asyncio.run(game.take_turn(alien_on(Scripted(unhelpful)), "it means helping"))
    assert not game.turns[-1].not_understood and game.turns[-1].reply.startswith("Is he?")


def test_an_order_beside_a_name_is_not_taken_for_its_meaning():
    answer = {"name": "sharing", "meaning": "give Pip the red stone"}
    model = Scripted(lambda _, __, schema: answer if "meaning" in str(schema) else "")
    game = played("give Pip the red stone, which means it is called sharing", model=model)
    assert game.ledger == [] and game.turns[0].not_understood == "sharing"


@pytest.mark.parametrize(("read", "kept"), [("Being Nice", "being nice"), ("altruism", "nice")])
def test_a_name_may_be_several_words_but_only_the_players(read, kept):
    def answer(_, __, schema):
        if "meaning" not in str(schema):
            return {"action": "wait"}
        return {
            "name": "nice" if "enum" in str(schema) else read,
            "meaning": "helping people near you",
        }

    game = played("hi. being nice means helping ppl near you. ok?", model=Scripted(answer))
    meaning = "helping ppl near you"
    assert [(each.name, each.meaning) for each in game.ledger] == [(kept, meaning)]


def test_a_tab_cannot_confirm_a_proposal_that_it_never_showed():
    player = Visitor(create_app(alien_on()))
    shown = player.work("turns", json={"words": "sharing means taking fair turns"})["proposal"]
    player.work("turns", json={"words": "hiding means putting things away"})
    refusal = player.post("proposal", json={"confirms": True, "shown": shown})
    assert "something else" in refusal.text and player.get("game").json()["ledger"] == []


def test_talk_of_a_thing_in_the_scene_is_no_idea():
    game = played(ARC[0], "apple means a round sweet fruit")
    assert (game.ledger, game.turns[-1].not_understood) == ([], "")
