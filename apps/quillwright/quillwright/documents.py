"""Document Capture: a supplier's quote gives Proposed Line Items, which count once confirmed."""

from collections.abc import AsyncIterator

from pydantic import Field

from app_kit.errors import AppError
from app_kit.models import Shape, ask, prompt, quoted
from app_kit.pdf import open_pdf, read_page
from app_kit.progress import report
from quillwright.figures import amounts_in, value_of
from quillwright.job import Line, Pause
from quillwright.photos import as_jpeg, read_photo
from quillwright.reading import UNSAID
from quillwright.run import Roles

_MOST_PAGES = 10
_PAGE_CHARS = 6_000
# Asked to transcribe it, SmolVLM stops after the heading.
_TRANSCRIBE = "Convert the table to markdown."
_SYSTEM = """List the goods on a supplier's quote, as JSON. Copy each quantity and unit price, or \
write "?". Leave out totals, tax, dates and addresses."""
_EXAMPLES = (
    (
        "Quote 118\nItem Qty Price Total\nRidge tile 4 6.20 24.80\nTotal 24.80",
        [("Ridge tile", "4", "6.20")],
    ),
    ("Acme Ltd\n2 x Gutter clip @ £0.90\nVAT 0.36", [("Gutter clip", "2", "0.90")]),
)


class _Row(Shape):
    description: str = Field(min_length=1, max_length=120)
    quantity: str
    price: str


class _Rows(Shape):
    rows: list[_Row] = Field(max_length=40)


async def proposed_lines(roles: Roles, content: bytes) -> list[Line]:
    examples = [
        (
            quoted(text),
            quoted({"rows": [dict(zip(_Row.model_fields, row, strict=True)) for row in rows]}),
        )
        for text, rows in _EXAMPLES
    ]
    lines = []
    async for text in _pages(roles, content):
        choices = dict.fromkeys(("quantity", "price"), (*amounts_in(text), UNSAID))
        found = await ask(
            roles.brain, prompt(_SYSTEM, examples, quoted(text)), _Rows, choices, max_tokens=1_500
        )
        lines += [_proposed(row) for row in found.rows]
    if not lines:
        raise AppError("No priced line could be read. Try the PDF, or a closer photo.")
    return lines


async def _pages(roles: Roles, content: bytes) -> AsyncIterator[str]:
    report("Reading the document")
    if b"%PDF" in content[:1_024]:
        with open_pdf(content, _MOST_PAGES) as document:
            pages = [read_page(document, index) for index in range(len(document))]
        read = [(text, as_jpeg(picture)) for text, picture in pages]
    else:
        read = [("", read_photo(content))]
    for text, jpeg in read:
        seen = text or await roles.perception.look(jpeg, _TRANSCRIBE, max_tokens=400, closely=True)
        for start in range(0, len(seen), _PAGE_CHARS):
            yield seen[start : start + _PAGE_CHARS]


def _proposed(row: _Row) -> Line:
    quantity, rate = (
        None if each == UNSAID else value_of(each) for each in (row.quantity, row.price)
    )
    pause = Pause(kind="proposed", question=f"Check {row.description} against the document.")
    return Line(description=row.description, quantity=quantity, rate=rate, pause=pause)
