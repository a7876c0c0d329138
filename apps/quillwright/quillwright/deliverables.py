"""The Estimate and the Service Report, as PDFs."""

import json
from collections.abc import Mapping
from decimal import Decimal
from importlib.resources import files
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

import typst
from babel.numbers import get_currency_symbol

from app_kit.errors import AppError
from quillwright.job import Business, Job
from quillwright.money import estimate_of
from quillwright.writing import LABELS, caption_of

Kind = Literal["estimate", "report"]


def _plain(figure: Decimal) -> str:
    return f"{figure.normalize():,f}"


def as_pdf(kind: Kind, job: Job, business: Business, photos: Mapping[str, bytes]) -> bytes:
    """The template is given its text as data, and does no arithmetic."""
    estimate = estimate_of(job)
    if unsettled := len(job.lines) - len(estimate.lines):
        raise AppError(
            f"Answer or remove what is still open first. Lines that are open: {unsettled}."
        )
    symbol = get_currency_symbol(job.terms.currency, "en") if job.terms.currency else ""

    def said(text: str) -> str:
        return job.translations.get(text, text)

    def money(amount: Decimal) -> str:
        return f"{symbol}{' ' * symbol.isalpha()}{amount:,f}"

    taxed = [
        (said("Subtotal"), estimate.subtotal),
        (f"{said('Tax')} {_plain(job.terms.tax)}%", estimate.tax),
    ]
    totals = [*(taxed if job.terms.tax else ()), (said("Total"), estimate.total)]
    data = {
        "kind": kind,
        "labels": {label: said(label) for label in LABELS},
        "business": business.name,
        "details": business.details,
        "customer": job.customer,
        "reference": job.id[:6].upper(),
        "date": f"{job.begun_at.astimezone():%Y-%m-%d}",
        "summary": said(job.summary),
        "is_sample": any("sample" in line.rate_source for line in estimate.lines),
        "lines": [
            (
                said(line.description),
                f"{_plain(line.quantity)} {said(line.unit)}",
                money(line.rate),
                money(line.subtotal),
            )
            for line in estimate.lines
        ],
        "totals": [(label, money(amount)) for label, amount in totals],
        "photos": [(f"{each}.jpg", said(caption_of(job.observation(each)))) for each in photos],
    }
    with TemporaryDirectory() as folder:
        for name, jpeg in photos.items():
            Path(folder, f"{name}.jpg").write_bytes(jpeg)
        template = Path(folder, "main.typ")
        template.write_bytes((files("quillwright") / "deliverable.typ").read_bytes())
        return bytes(
            typst.compile(str(template), root=folder, sys_inputs={"data": json.dumps(data)})
        )
