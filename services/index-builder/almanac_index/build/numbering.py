"""Turns records into numbered pages."""

import re
from collections.abc import Sequence

from almanac_contracts.pages import Page, Record
from almanac_index.build.ledger import Ledger
from almanac_search.stores.store import Build

_WEB_LINK = re.compile(r"https?://", re.IGNORECASE)


def number_pages(
    name: str, records: Sequence[Record], previous: Build | None
) -> tuple[list[Page], bytes]:
    """The pages in page order, and the ledger to store with them. Ids must be unique."""
    ledger = Ledger.model_validate_json(previous.parts["ledger"]) if previous else Ledger()
    numbers, ledger = ledger.enter(records, (p.page for p in previous.pages) if previous else ())
    pages = [
        Page(
            **record.model_dump(exclude={"id", "url"}),
            id=ledger.marks[number - 1].id or f"{name}-{number}",
            field=name,
            page=number,
            url=record.url if record.url and _WEB_LINK.match(record.url) else None,
        )
        for number, record in zip(numbers, records, strict=True)
    ]
    return sorted(pages, key=lambda page: page.page), ledger.model_dump_json().encode()
