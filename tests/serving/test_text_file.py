import pytest

from almanac_contracts.errors import BadInputError, TooLargeError
from almanac_contracts.limits import MAX_LIST_BYTES, MAX_LIST_LINES
from almanac_serving.text_file import decode_text, read_lines

WESTERN = [
    "é",
    "café",
    "naïve",
    "£5",
    "Città",
    "ÉCOLE ÉTÉ",
    "São João",
    "Größe",
    "it’s “fast” – 5€",
]


@pytest.mark.parametrize("encoding", ["cp1252", "utf-8", "utf-8-sig", "utf-16"])
def test_a_short_western_file_keeps_its_accents(encoding):
    for words in WESTERN:
        for text in (words, f"title,description\n{words},Reads tides\n"):
            assert decode_text(text.encode(encoding)) == text


@pytest.mark.parametrize(
    ("text", "encoding"),
    [("为游泳的人朗读潮汐表", "gbk"), ("泳ぐ人のために潮見表を読み上げる", "shift_jis")],
)
def test_excel_s_csv_from_china_or_japan_is_read(text, encoding):
    assert decode_text(f"title\r\n{text}".encode(encoding)) == f"title\n{text}"


def test_one_accent_at_the_end_of_a_long_file_decides():
    text = "Reads tides aloud.\n" * 50_000 + "A café.\n"
    assert decode_text(text.encode("cp1252")) == decode_text(text.encode()) == text


def test_a_picture_is_not_text():
    with pytest.raises(BadInputError, match="The README is not text"):
        decode_text(b"\x89PNG\r\n\x1a\n\0\0", "The README")


def test_lines_end_only_where_an_editor_ends_them(tmp_path):
    (tmp_path / "a").write_bytes("one\u2028two\r\n\r\nthree\rfour\n".encode("utf-16"))
    assert read_lines(tmp_path / "a") == ["one\u2028two", "", "three", "four"]


def test_a_list_is_read_up_to_its_limits_and_no_further(tmp_path):
    file = tmp_path / "ideas.txt"
    file.write_text("a\n" * MAX_LIST_LINES)
    assert len(read_lines(file)) == MAX_LIST_LINES
    file.write_text("a\n" * MAX_LIST_LINES + "a")
    with pytest.raises(TooLargeError, match="more than 100,000 lines"):
        read_lines(file)
    with file.open("wb") as sparse:
        sparse.truncate(MAX_LIST_BYTES << 16)
    with pytest.raises(TooLargeError, match="larger than 16 MB"):
        read_lines(file)
