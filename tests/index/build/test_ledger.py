from hypothesis import given, settings
from hypothesis import strategies as st

from almanac_contracts.pages import Record
from almanac_index.build.ledger import Ledger
from tests.support.fields import RECORDS

A, B, C, D = RECORDS[:4]


def numbers(*refreshes):
    """The page numbers after the last of these refreshes."""
    stored, present = Ledger().model_dump_json(), []
    for records in refreshes:
        present, ledger = Ledger.model_validate_json(stored).enter(records, present)
        stored = ledger.model_dump_json()
    return present


def edit(record, **changes):
    return record.model_copy(update=changes)


def test_an_id_keeps_its_number_whatever_else_changes():
    assert numbers([edit(A, id="a"), edit(B, id="b")], [edit(A, id="b"), edit(C, id="a")]) == [2, 1]


def test_a_new_id_is_a_new_page_even_with_the_same_text():
    assert numbers([edit(A, id="a")], [edit(A, id="resubmitted")]) == [2]


def test_records_keep_their_numbers_when_they_gain_or_lose_ids():
    named = [edit(B, id="b"), edit(A, id="a")]
    assert numbers([A, B], named) == [2, 1]
    assert numbers(named, [A, B]) == [2, 1]


def test_a_number_is_not_given_out_again_and_a_page_that_returns_has_it_back():
    assert numbers([A, B, C], [A], [D, A]) == [4, 1]
    assert numbers([A, B, C], [A], [D, A], [C, D, B]) == [3, 4, 2]


def test_a_page_that_returns_edited_has_its_number_back():
    edited = edit(B, description=f"{B.description} It can now read the story aloud.")
    assert numbers([A, B], [A], [edited, A]) == [2, 1]


def test_a_page_that_has_left_lends_no_number_to_a_namesake():
    assert numbers([A, B], [A], [A, edit(C, title=B.title)]) == [1, 3]


def test_a_rewritten_page_is_known_by_its_title():
    assert numbers([A, B], [edit(B, description=C.description), A]) == [2, 1]


def test_a_namesake_with_another_link_is_another_project():
    before, after = (
        edit(A, url="https://a.example"),
        edit(B, title=A.title, url="https://b.example"),
    )
    assert numbers([before], [after]) == [2]


def test_an_empty_draft_keeps_its_number_when_it_is_filled_in():
    assert numbers([A, Record(title=B.title)], [edit(B, url="https://b.example"), A]) == [2, 1]


def test_a_renamed_page_is_known_by_its_text_even_if_that_is_touched_up():
    assert numbers([A, B], [edit(B, title="Moon Tales"), A]) == [2, 1]
    touched = edit(B, title="Moon Tales", description=B.description.replace("three", "four"))
    assert numbers([A, B], [touched, A]) == [2, 1]


def test_a_link_follows_a_page_through_a_new_title_and_text():
    link = "https://example.org/b"
    assert numbers([A, edit(B, url=link)], [edit(C, url=link), A]) == [2, 1]


def test_a_link_or_a_text_that_several_pages_share_is_no_clue():
    linked = [edit(record, url="https://event.example") for record in (A, B, C)]
    assert numbers(linked[:2], [linked[0], linked[2]]) == [1, 3]
    templates = [edit(record, description="Describe your project here.") for record in RECORDS]
    assert numbers(templates[:5], templates[1:6]) == [2, 3, 4, 5, 6]


def test_pages_cut_from_one_pattern_are_told_apart():
    text = "A helpful assistant that answers all of your questions about topic number {}."
    pages = [Record(title=f"Project {n}", description=text.format(n)) for n in range(8)]
    assert numbers(pages[:6], pages[2:]) == [3, 4, 5, 6, 7, 8]
    assert numbers(pages[:2], pages[1:3]) == [2, 3]


def test_namesakes_keep_their_own_numbers_when_both_are_edited_and_swapped():
    twins = [edit(record, title="Untitled") for record in (A, B)]
    edited = [edit(twin, description=f"{twin.description} Now works offline.") for twin in twins]
    assert numbers(twins, edited[::-1]) == [2, 1]


def test_exact_copies_each_have_a_number():
    assert numbers([A, A, B], [B, A, A, A]) == [3, 1, 2, 4]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.lists(st.lists(st.integers(0, 11), unique=True), min_size=1, max_size=5),
    st.sets(st.integers(0, 11)),
)
def test_each_project_has_one_number_of_its_own_through_any_comings_and_goings(refreshes, named):
    stored, present, given_out = Ledger(), [], set()
    for round_, chosen in enumerate(refreshes):
        records = [
            edit(
                RECORDS[n],
                id=str(n) if n in named else None,
                description=f"{RECORDS[n].description} Version {round_}.",
            )
            for n in chosen
        ]
        present, stored = stored.enter(records, present)
        given_out |= set(zip(chosen, present, strict=True))
    assert len(given_out) == len({n for n, _ in given_out}) == len({p for _, p in given_out})
