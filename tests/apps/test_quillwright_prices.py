from decimal import Decimal
from io import BytesIO

import pytest
from openpyxl import Workbook

from app_kit.errors import AppError
from quillwright.catalogue import read_catalogue
from quillwright.figures import amounts_in, with_numerals
from quillwright.job import Job, Line, Terms
from quillwright.money import estimate_of


def workbook(*rows):
    book, file = Workbook(), BytesIO()
    for row in rows:
        book.active.append(row)
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize(
    "content",
    [
        "Description,Price\nCafé tap,1200.50\nPipe,4.2\n".encode(),
        "Prices 2027\r\n\r\nItem,Cost,Sell price (£)\r\n"
        'Café tap,1,"£1,200.50"\r\nPipe,1,£4.20\r\n'.encode("cp1252"),
        "sep=;\nName;Unit price\nCafé tap;1.200,50 €\n;\nPipe;4,20 €\n".encode("utf-8-sig"),
        "SKU\tDescription\tRate\n1\tCafé tap\t1 200.50\n2\tPipe\t4.20\n".encode("utf-16"),
        workbook(["My prices"], ["Description", "Price"], ["Café tap", 1200.5], ["Pipe", 1.4 * 3]),
    ],
    ids=["clean", "excel", "european", "unicode text", "xlsx"],
)
def test_a_price_list_reads_the_same_however_it_was_saved(content):
    found = [(item.description, item.rate) for item in read_catalogue(content).items]
    assert found == [("Café tap", Decimal("1200.5")), ("Pipe", Decimal("4.2"))]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"Item;Price\nBoiler;1,200\n", "thousands or decimals"),
        (b"Item,Price,Rate\nTap,1,2\n", "could each be the price"),
        (b"Item,Price\nTap,4,20\n", "more cells"),
        (b'Item,Price\n"Tap,4\nPipe,5\n', "cannot be read"),
        (b"PK\x03\x04", "XLSX"),
        (b"", "No prices"),
    ],
)
def test_a_doubtful_price_list_is_refused_with_the_cause(content, cause):
    with pytest.raises(AppError, match=cause):
        read_catalogue(content)


def test_a_row_with_no_usable_price_is_reported():
    found = read_catalogue(b"Item,Price\nTap,4\nBoiler,POA\nRefund,-5\n")
    assert (len(found.items), [each[:5] for each in found.skipped]) == (1, ["Row 3", "Row 4"])


@pytest.mark.parametrize(
    ("said", "amounts"),
    [
        ("four metres, no wait, five", ["4", "5"]),
        ("an hour and a half, and a couple of hoses", ["1.5", "2"]),
        ("twenty five metres of two point five mil cable", ["25"]),
        ("3x 13A sockets and 2,5 m of 1/2 inch pipe", ["3", "2,5"]),
    ],
)
def test_spoken_amounts_become_figures_and_sizes_do_not(said, amounts):
    assert amounts_in(with_numerals(said)) == amounts


@pytest.mark.parametrize(
    ("terms", "figures"),
    [
        (Terms(), ["0.53", "4.50", "5.03"]),
        (Terms(markup=10, tax=20), ["0.59", "5.00", "6.71"]),
        (Terms(currency="JPY"), ["1", "5", "6"]),
    ],
)
def test_money_is_rounded_half_up_a_line_at_a_time(terms, figures):
    lines = [
        Line(description="a", quantity="1.5", rate="0.35"),
        Line(description="b", quantity=100, rate="0.045"),
    ]
    found = estimate_of(Job(terms=terms, lines=lines))
    assert [*(str(line.subtotal) for line in found.lines), str(found.total)] == figures
