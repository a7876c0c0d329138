import pytest

from almanac_search.readme.values import make_record


def record(**values):
    return make_record({"title": "Tide Reader"} | values)[0]


@pytest.mark.parametrize(
    "detail",
    [
        *("ada@example.org", "ada [at] example [dot] org", "mailto:ada@example.org"),
        *("555-0101", "(415) 555-0101", "415.555.0101", "4155550101", "+44 7700 900123"),
        *("07700 900123", "06 12 34 56 78", "98765 43210", "Tel: 22 33 44 55", "+14155550101"),
        *("@ada_q", "@ada.bsky.social", "ada#1234", "https://www.linkedin.com/in/ada-q"),
        *("github.com/ada", "https://wa.me/14155550101", "12 Harbour Road"),
        *("Built by Ada Quince and Bob de Vries.", "Ada Quince <ada@example.org>"),
        *("Contact Ada on 555-0101", "by @ada and @bob", "\nTeam members: Ada, Bob"),
        *("\n\n## Team\n\n- Ada (design)\n- Bob", "\nAuthors\n\nAda Quince, Bob Wren"),
    ],
)
def test_a_personal_detail_is_removed_from_every_text(detail):
    written = f"Reads tides aloud. {detail}"
    made = record(summary=written, description=written, tags=written, event=written)
    assert {made.summary, made.description, *made.tags, made.event} == {"Reads tides aloud."}


@pytest.mark.parametrize(
    "text",
    [
        "From 2019-2023, 100-5000 users saved $1,250,000 or 1000000000 wei on 2026-06-03 10:15.",
        "Version 1.20.300 at 192.168.100.1001 scored 0.9123456789 on 03.06.2026 10:15.",
        "Uses @tensorflow/tfjs, meets @ 5pm, and is made by hand.",
        "Code: https://github.com/ada/tides, post: https://x.com/ada/status/1800000000000000000",
        "Call Center Helper lets you contact a doctor by phone.",
    ],
)
def test_what_only_looks_like_one_is_kept(text):
    assert record(description=text).description == text


@pytest.mark.parametrize("title", ["Chat@Home.ai", "SETI@home.io", "@Home Fitness", "Cook@Home"])
def test_a_name_with_an_at_sign_is_a_title(title):
    made = record(title=title, summary=f"{title} helps. ada@example.org")
    assert (made.title, made.summary) == (title, f"{title} helps.")


@pytest.mark.parametrize(
    ("written", "title"),
    [("Tides - ada@example.org", "Tides"), ("Tides by @ada", "Tides"), ("Ada@Gmail.com", "")],
)
def test_an_address_is_no_part_of_a_title(written, title):
    assert record(title=written).title == title


@pytest.mark.parametrize(
    "given", ["ada@example.org", "7-ada%40example.org", "@ada", "+14155550101"]
)
def test_an_id_that_reaches_a_person_gets_a_stable_stand_in(given):
    assert record(id=given).id == record(id=record(id=given).id).id
    assert record(id=given).id.startswith("entry-")


@pytest.mark.parametrize("given", ["4155550101", "jam/tide-555-0101", "devpost:7", "2026-0042"])
def test_any_other_id_is_kept(given):
    assert record(id=given).id == given


def test_an_id_survives_a_trip_through_pandas():
    assert record(id="7.0").id == "7"


@pytest.mark.parametrize(
    ("given", "url"),
    [
        ("https://a.org/p?id=4155550101&by=ada%40example.org", "https://a.org/p?id=4155550101"),
        ("https://a.org/p?phone=4155550101#ada@example.org", "https://a.org/p"),
        ("https://ada:secret@a.org/p", "https://a.org/p"),
        ("https://a.org/users/ada@example.org/p", None),
        ("https://github.com/ada", None),
        ("https://medium.com/@ada/tides?", "https://medium.com/@ada/tides?"),
    ],
)
def test_a_link_loses_what_is_personal(given, url):
    made = record(url=given, description=f"See {given}")
    assert (made.url, made.description) == (url, f"See {url or ''}".strip())
