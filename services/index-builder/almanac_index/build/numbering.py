"""Turns records into numbered pages."""

import re
from collections.abc import Sequence

from almanac_contracts.pages import Page, Record
from almanac_index.build.ledger import made_up_id
from almanac_index.build.predecessor import Predecessor

_WEB_LINK = re.compile(r"https?://", re.IGNORECASE)


def number_pages(
    name: str, records: Sequence[Record], previous: Predecessor
) -> tuple[list[Page], bytes]:
    """Returns the pages in page order, and the ledger to store with them. Ids must be unique."""
    numbers, ledger = previous.ledger.enter(records, [*previous.pages, *previous.hidden])
    pages = [
        Page(
            **record.model_dump(exclude={"id", "url"}),
            id=ledger.marks[number - 1].id or made_up_id(name, number),
            field=name,
            page=number,
            url=record.url if record.url and _WEB_LINK.match(record.url) else None,
        )
        for number, record in zip(numbers, records, strict=True)
    ]
    return sorted(pages, key=lambda page: page.page), ledger.model_dump_json().encode()
