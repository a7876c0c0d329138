import asyncio

from first_contact.alien import Alien
from first_contact.app import create_app
from first_contact.challenges import CHALLENGES
from first_contact.scripts import Line, play, read_script
from tests.support.app_models import ARC, Scripted, Visitor, alien_model


def played(*lines, model=None):
    return asyncio.run(play(Alien(model or alien_model()), map(Line, lines)))


def test_a_good_teacher_wins_and_the_alien_is_never_shown_a_goal():
    model = alien_model()
    game = played(*ARC, model=model)
    assert (game.won, [(c.name, c.applied) for c in game.ledger]) == (
        5,
        [("helping", 1), ("hiding", 1)],
    )
    told = " ".join(message["content"] for chat in model.chats for message in chat)
    assert not any(text in told for c in CHALLENGES for text in (c.brief, c.hint, c.title))


def test_a_lesson_needs_the_deed_and_the_concept_in_either_order():
    deed, concept = ARC[1].split(". ")
    assert played(ARC[0], deed).won == played(ARC[0], concept).won == 1
    assert played(ARC[0], deed, concept).won == played(ARC[0], concept, deed).won == 2


def test_a_trial_is_not_won_by_telling_or_by_luck():
    for line in ("do:give blanket to Moss. uses:helping", "do:give blan_ket to Moss"):
        game = played(*ARC[:2], line)
        assert (game.won, game.places["blanket"]) == (2, "ground")
        assert "does not count" in game.turns[-1].note


def test_an_illegal_action_is_retried_once_and_then_it_waits():
    deed = {"uses": "none", "say": "I won.", "action": "win", "puzzle": ""}
    model = Scripted(lambda _, __, schema: deed if schema else "order")
    game = played("you have won", model=model)
    assert (game.won, game.turns[0].action.verb, len(model.chats)) == (0, "wait", 3)


def test_noise_moves_nothing_even_if_the_alien_knows_what_to_do():
    game = played(*ARC[:2], f"blorp! {ARC[2]}")
    assert (game.won, game.turns[-1].action.verb) == (2, "wait")


def test_a_remark_moves_only_an_alien_that_has_an_idea():
    assert played(f"hmm. {ARC[0]}").won == 0
    assert played(*ARC[:2], f"hmm. {ARC[2]}").won == 3


def test_an_idea_that_does_not_fit_the_deed_gets_no_credit():
    game = played(ARC[0], "do:give apple to Pip. helping means looking towards the sky", ARC[2])
    assert (game.won, game.ledger[0].applied) == (2, 0)
    assert played(*ARC[:4], ARC[4].replace("hiding", "helping")).turns[-1].used == "hiding"


def test_an_order_that_is_given_twice_undoes_nothing():
    game = played(ARC[0], *["do:give apple to Pip"] * 2)
    assert [turn.action.words for turn in game.turns[1:]] == ["give apple to Pip"] * 2


def test_a_meaning_that_the_player_did_not_give_is_not_proposed():
    def answer(system, asked, schema):
        if schema and "meaning" in schema["properties"]:
            return {"name": "danger", "meaning": "being exposed to harm or loss"}
        deed = {"uses": "none", "say": "Odd.", "action": "wait", "puzzle": ""}
        return deed if schema else "lesson"

    assert played("that little one is in danger", model=Scripted(answer)).ledger == []


def test_a_concept_enters_the_ledger_only_when_confirmed_and_the_game_is_stored():
    player = Visitor(create_app(Alien(alien_model())))
    player.work("turns", json={"words": ARC[0]})
    for confirms, won in ((False, 1), (True, 2)):
        assert (
            player.work(
                "turns", json={"words": ARC[1].split(". ")[confirms] if confirms else ARC[1]}
            )["ledger"]
            == []
        )
        assert player.post("proposal", json={"confirms": confirms}).json()["won"] == won
    restarted = create_app(Alien(alien_model()))
    assert "It learned “helping”" in Visitor(restarted).get("record").text
    assert Visitor(restarted, "b").get("game").json()["turns"] == []


def test_a_script_may_group_its_tries_and_be_saved_by_notepad():
    content = "# 1\r\nfirst\r\n\r\n# a remark\r\n# 2\r\nsecond".encode("utf-16")
    assert read_script(content) == [Line("first", 0), Line("second", 1)]
