"""The `compute` tool: all of an Estimate's arithmetic.

Markup goes into each rate. Each rate, each line and the tax are rounded half up.
"""

from decimal import ROUND_HALF_UP, Decimal

from babel.numbers import get_currency_precision
from pydantic import BaseModel

from quillwright.job import Job, Line, Terms


class LineItem(BaseModel):
    id: str
    description: str
    quantity: Decimal
    unit: str
    rate: Decimal
    subtotal: Decimal
    quantity_source: str
    rate_source: str


class Estimate(BaseModel):
    lines: list[LineItem]
    currency: str
    subtotal: Decimal
    tax: Decimal
    total: Decimal


def _rounded(amount: Decimal, places: int) -> Decimal:
    return amount.quantize(Decimal(1).scaleb(-places), ROUND_HALF_UP)


def line_item(line: Line, terms: Terms) -> LineItem | None:
    """Returns nothing for a line that still waits for a price or a person."""
    if line.pause or line.rate is None or line.quantity is None:
        return None
    places = get_currency_precision(terms.currency)
    # A screw may cost less than a penny.
    own_places = -int(line.rate.normalize().as_tuple().exponent)
    rate = _rounded(line.rate * (1 + terms.markup / 100), max(places, own_places))
    figures = {"rate": rate, "subtotal": _rounded(line.quantity * rate, places)}
    return LineItem(**dict(line) | figures)


def estimate_of(job: Job) -> Estimate:
    places = get_currency_precision(job.terms.currency)
    lines = [item for line in job.lines if (item := line_item(line, job.terms))]
    subtotal = _rounded(sum((line.subtotal for line in lines), Decimal(0)), places)
    tax = _rounded(subtotal * job.terms.tax / 100, places)
    return Estimate(
        lines=lines, currency=job.terms.currency, subtotal=subtotal, tax=tax, total=subtotal + tax
    )
