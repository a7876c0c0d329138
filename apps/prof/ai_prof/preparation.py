"""Renders and reads every slide, once."""

from dataclasses import dataclass
from io import BytesIO
from textwrap import shorten

import pypdfium2 as pdfium

from ai_prof.deck import MOST_SLIDES, Deck, Reading
from app_kit.models import Brain, Embedder, Eyes
from app_kit.pdf import open_pdf, read_page
from app_kit.progress import report

_DESCRIBE = "Describe the chart, diagram or picture on this slide in one sentence."
_TRANSCRIBE = "Transcribe all the text on this slide."
# A scan may still have a page number or a stamp as text.
_FEWEST_WORDS = 3
# A background, a rule and a frame are no picture.
_MOST_PLAIN_SHAPES = 3
_EMBEDDED_CHARS = 2_500


@dataclass(frozen=True)
class Roles:
    brain: Brain
    vision: Eyes
    embedding: Embedder


async def prepare(deck: Deck, roles: Roles) -> None:
    with open_pdf(deck.files.read(deck.file("source.pdf")), MOST_SLIDES) as document:
        for number in range(1, len(document) + 1):
            if not deck.is_read(number):
                report("Reading the slides", number - 1, len(document))
                jpeg, reading = await _read(document, number, roles)
                # It may have been deleted meanwhile.
                deck.about()
                deck.files.write(deck.file(f"slide-{number}.jpg"), jpeg)
                deck.files.save(deck.file(f"slide-{number}.json"), reading)


async def _read(document: pdfium.PdfDocument, number: int, roles: Roles) -> tuple[bytes, Reading]:
    (text, picture), file = read_page(document, number - 1), BytesIO()
    picture.convert("RGB").save(file, "JPEG", quality=90)
    jpeg, seen = file.getvalue(), ""
    kinds = [each.type for each in document[number - 1].get_objects()]
    has_image = pdfium.raw.FPDF_PAGEOBJ_IMAGE in kinds
    if has_image and len(text.split()) < _FEWEST_WORDS:
        scanned = await roles.vision.look(jpeg, _TRANSCRIBE, max_tokens=250, closely=True)
        text = f"{text}\n{scanned}".strip()
    else:
        seen = await roles.vision.look(jpeg, _DESCRIBE, max_tokens=40, closely=False)
    has_graphics = has_image or kinds.count(pdfium.raw.FPDF_PAGEOBJ_PATH) > _MOST_PLAIN_SHAPES
    title = shorten(text.partition("\n")[0], 80, placeholder="…") or f"Slide {number}"
    searched = f"{text[:_EMBEDDED_CHARS] or title}\n{seen if has_graphics else ''}"
    (vector,) = await roles.embedding.embed([searched])
    return jpeg, Reading(
        number=number,
        title=title,
        text=text,
        picture=seen,
        has_graphics=has_graphics,
        vector=vector,
    )
