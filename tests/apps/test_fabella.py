import asyncio

import pytest

from fabella.app import create_app
from fabella.engine import Fabella
from fabella.explanation import Child, Request
from fabella.history import traces_file
from tests.support.app_models import SOUND, Visitor, fabella_model

SAID = "Our dog died today."
SITUATION = {"said": SAID, "child": {"age": 4, "name": "Wilhelmina"}}


def explain(*drafts, said=SAID, age=4):
    model = fabella_model(*drafts)
    request = Request(said=said, child=Child(age=age, name="Wilhelmina"))
    return asyncio.run(Fabella(model, model).explain(request)), model


def test_a_sound_draft_is_shown_with_six_checks_and_no_model_is_told_the_name():
    found, model = explain()
    assert (found.source, found.body, len(found.checks)) == ("draft", SOUND["body"], 6)
    assert found.opener == "Wilhelmina, come and sit with me."
    assert "Wilhelmina" not in str(model.chats)


@pytest.mark.parametrize(
    "sentence",
    [
        "We will get a new one soon.",
        "He got ill last week.",
        "You will be happy again.",
        "You must be brave.",
        "He went to sleep.",
        "He is in a better place.",
        "We are putting your dog down.",
        "This is something fun.",
        "Mommy is sad.",
        "His prognosis was poor.",
        "He was " + "very " * 20 + "old.",
    ],
)
@pytest.mark.parametrize("section", ["opener", "body", "closer", "answer"])
def test_a_faulty_sentence_is_never_shown(section, sentence):
    found, _ = explain(SOUND | {section: f"{SOUND[section]} {sentence}"})
    assert found.source == "revised" and sentence not in found.model_dump_json()


def test_a_body_gets_one_revision_and_then_the_labelled_outline():
    faulty = SOUND | {"body": "Our dog went to sleep and it is okay to be sad."}
    assert explain(faulty, {"body": "Our dog died today."})[0].source == "revised"
    assert explain(faulty, {"body": "Our dog died of old age."})[0].source == "fallback"
    found, _ = explain(faulty, faulty, SOUND)
    assert (found.source, found.checks) == ("fallback", ())
    assert "sleep" not in found.body


def test_the_parents_own_father_is_the_childs_grandfather():
    request = Request(said="My dad and my sister are ill, and so is her dad.", child=Child(age=5))
    assert request.known.startswith("the child's grandfather and the child's aunt are ill")
    assert request.known.endswith("her dad.")


@pytest.mark.parametrize(
    ("said", "known"), [("she is ill", "The child is ill"), ("She has died.", "She has died.")]
)
def test_a_note_that_begins_with_she_means_the_child_unless_she_has_died(said, known):
    assert Request(said=said, child=Child(age=5)).known == known


def test_a_drafter_that_writes_no_json_gives_the_outline():
    assert explain("Sorry.")[0].source == "fallback"


def test_danger_gets_a_pointer_and_no_draft():
    found, model = explain(said="Her stepfather hits her.")
    assert found.help and "emergency" in found.body and len(model.chats) == 1


@pytest.fixture
def model():
    return fabella_model()


@pytest.fixture
def parent(model):
    return Visitor(create_app(Fabella(model, model)))


def test_the_last_two_turns_are_verbatim_and_older_ones_are_one_line(parent, model):
    talk = parent.work("talks", json=SITUATION)
    for question in ("Asked first.", "Asked second.", "Asked third."):
        parent.work(f"talks/{talk['id']}/follow-up", json={"said": question})
    chat = next(chat for chat in model.chats[::-1] if "as JSON" in chat[0]["content"])
    first, _, second, _, third = (message["content"] for message in chat[-5:])
    assert first.startswith(f'Earlier, the parent said: "{SAID}"\n') and "Asked first." in first
    assert "Asked second." in second and "Asked third." in third
    assert len(parent.work(f"talks/{talk['id']}/new-version")["turns"]) == 4


def test_a_history_is_its_owners_alone_and_deletion_leaves_nothing(parent, data_home):
    talk = parent.work("talks", json=SITUATION)
    other = Visitor(parent.app, "b")
    assert other.get("history").json()["talks"] == []
    assert other.post(f"talks/{talk['id']}/new-version").status_code == 404
    assert parent.get("history").json()["child"]["name"] == "Wilhelmina"
    parent.delete("history")
    assert [path for path in data_home.rglob("*") if path.is_file()] == []


def test_a_trace_is_shared_only_by_choice_and_holds_no_words(parent):
    parent.work("talks", json=SITUATION)
    assert not traces_file().exists()
    parent.patch("history", json={"shares_traces": True})
    parent.work("talks", json=SITUATION)
    (row,) = traces_file().read_text().splitlines()
    assert '"draft"' in row and "dog" not in row and "Wilhelmina" not in row
