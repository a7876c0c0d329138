import asyncio
from contextlib import aclosing
from io import BytesIO

import pypdfium2 as pdfium
import pytest
from PIL import Image

from ai_prof.adapter import training_pairs
from ai_prof.app import create_app
from ai_prof.deck import MOST_SLIDES, Deck
from ai_prof.evaluation import DECKS
from ai_prof.preparation import Roles, prepare
from ai_prof.teaching import lead_in_for, teach
from ai_prof.whiteboard import typeset
from almanac_cli.training.pairs import read_pairs
from app_kit.errors import AppError, UnavailableError
from tests.support.app_models import LEAD_IN, LESSON, Scripted, Visitor, prof_model

PDF = (DECKS / "circuits.pdf").read_bytes()


def prepared(files, model, pdf=PDF):
    deck = Deck.add(files, pdf, "deck.pdf")
    asyncio.run(prepare(deck, Roles(*[model] * 3)))
    return deck


def test_preparation_resumes_and_reads_each_picture_once(files):
    model = prof_model()
    look = model.look

    async def failing(*asked, **options):
        if model.looks == 4:
            raise UnavailableError("Gone.")
        return await look(*asked, **options)

    model.look = failing
    with pytest.raises(UnavailableError):
        prepared(files, model)
    model.look = look
    deck = [prepared(files, model) for _ in range(2)][-1]
    assert model.looks == 6
    assert [(r.title, r.has_graphics) for r in deck.readings()[2::3]] == [
        ("Series and parallel", True),
        ("Staying safe", False),
    ]


def test_a_scanned_deck_takes_its_words_from_the_vision_model(files):
    Image.new("RGB", (320, 180), "white").save(scan := BytesIO(), "PDF")
    assert prepared(files, prof_model(), scan.getvalue()).reading(1).text == "Three rusty pipes."


def oversized():
    document = pdfium.PdfDocument.new()
    for _ in range(MOST_SLIDES + 1):
        document.new_page(10, 10)
    document.save(file := BytesIO())
    return file.getvalue()


def locked():
    keys = f"/O <{'00' * 32}> /U <{'00' * 32}>"
    lock = f"/Encrypt << /Filter /Standard /V 1 /R 2 /P -4 {keys} >> /Root".encode()
    Image.new("RGB", (8, 8)).save(file := BytesIO(), "PDF")
    return file.getvalue().replace(b"/Root", lock)


@pytest.mark.parametrize(
    ("make", "cause"),
    [(lambda: PDF[:200], "not a whole PDF"), (oversized, "301 pages"), (locked, "password")],
)
def test_a_deck_that_cannot_be_taught_gets_the_cause(files, make, cause):
    with pytest.raises(AppError, match=cause):
        Deck.add(files, make(), "deck.pdf")
    assert files.find("decks/*") == []


def test_an_explanation_is_taken_up_where_it_was_cut_and_never_reads_the_slide_out(files):
    deck = prepared(files, prof_model())
    read_out = f"Current is the rate at which charge flows, measured in amperes. {LESSON}"
    model = Scripted(lambda _, asked, __: LEAD_IN if asked.startswith("Title:") else read_out)

    async def heard(most):
        said = []
        async with aclosing(teach(model, deck, 1)) as sentences:
            async for sentence in sentences:
                said.append(sentence)
                if len(said) == most:
                    break
        return " ".join(said)

    assert (asyncio.run(heard(1)), "amperes" in str(model.chats)) == (LEAD_IN, False)
    assert asyncio.run(heard(2)) == f"{LEAD_IN} Think of water in a hose."
    assert asyncio.run(heard(9)) == asyncio.run(heard(9)) == f"{LEAD_IN} {LESSON}"
    assert len(model.chats) == 3


def test_a_lead_in_that_states_a_guess_is_not_said(files):
    reading = prepared(files, prof_model()).reading(1)
    assert "wire" not in asyncio.run(lead_in_for(Scripted(lambda *_: "It is a wire."), reading))


@pytest.mark.parametrize(
    ("seen", "is_told"),
    [("Bars for Silver and 97.", True), ("Bars for the Bahamas.", False), ("Bars to 120.", False)],
)
def test_a_picture_is_not_believed_for_a_name_or_figure_that_the_slide_lacks(files, seen, is_told):
    reading = prepared(files, prof_model()).reading(4).model_copy(update={"picture": seen})
    assert (seen in reading.told()) == is_told


def test_a_formula_with_a_figure_that_the_slide_lacks_is_not_drawn():
    assert typeset("P = I^2 R", "P = I2R").math.tag == "math"
    assert typeset("P = I^3 R", "P = I2R") is None
    assert typeset(r"P = \left( I", "P = I") is None


def in_the_room(kind):
    student = Visitor(create_app(Roles(*[prof_model(kind)] * 3)))
    deck = f"decks/{student.post('decks?name=<b>.pdf', content=PDF).json()['id']}"
    student.work(f"{deck}/open")
    return student, deck


@pytest.mark.parametrize(
    ("kind", "said", "tools", "destination"),
    [
        ("question", "When does an RCD trip?", [("goto_slide", 6)], None),
        ("question", "What is bitcoin?", [], None),
        ("next", "go on", [("next_slide", 3)], 3),
        ("back", "go back", [("prev_slide", 1)], 1),
        ("jump", "the one on power", [("goto_slide", 5)], 5),
        ("look", "what colour is it?", [("look_closer", 2)], None),
        ("draw", "sketch it", [("draw", 2)], None),
        ("erase", "wipe that", [("clear_whiteboard", 2)], None),
    ],
)
def test_an_interjection_calls_its_tool(kind, said, tools, destination):
    student, deck = in_the_room(kind)
    events = student.events(f"{deck}/slides/2/interject", json={"said": said})
    assert [(e["tool"], e["slide"]) for e in events if e["type"] == "tool"] == tools
    assert events[-1]["result"] == destination
    assert ("do not cover" in str(events)) == ("bitcoin" in said)


def test_a_lecture_is_kept_for_its_owner_with_notes_in_which_text_stays_text():
    student, deck = in_the_room("question")
    student.work(f"{deck}/slides/1/teach")
    student.put(f"{deck}/place", json={"slide": 2, "sentence": 1})
    lecture = student.work(f"{deck}/open")["lecture"]
    assert (lecture["place"], lecture["trace"][0]["tool"]) == (
        {"slide": 2, "sentence": 1},
        "next_slide",
    )
    notes = student.get(f"{deck}/notes").text
    assert LESSON in notes and notes.startswith("# \\<b\\>.pdf")
    assert Visitor(student.app, "b").get(f"{deck}/slides/1").status_code == 404


def test_training_pairs_are_what_the_trainer_reads(files, tmp_path):
    readings = prepared(files, prof_model()).readings()
    pairs = tmp_path / "pairs.jsonl"
    pairs.write_text("\n".join(asyncio.run(training_pairs(prof_model(), readings))))
    assert [example.answer for example in read_pairs(pairs)] == [LESSON] * 6
    assert asyncio.run(training_pairs(Scripted(lambda *_: "No check."), readings)) == []
