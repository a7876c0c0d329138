"""Cuts the brain's stream into sentences, each as soon as it is whole."""

import re
from collections.abc import Iterable, Iterator

# A question is whole at its mark. A full stop might yet turn out to be part of "e.g." or "3.5".
_END = re.compile(r"(?<!\be\.g)(?<!\bi\.e)(?<!\betc)(?<!\bvs)[.!][\"”')]*\s|\?|\n")


def split_sentences(texts: Iterable[str]) -> Iterator[str]:
    pending = ""
    for text in texts:
        pending += text
        while end := _END.search(pending):
            whole, pending = pending[: end.end()].strip(), pending[end.end() :]
            if whole:
                yield whole
    if pending.strip():
        yield pending.strip()
