"""Reads a folder of READMEs: a Markdown file, or a folder with a README, for each project."""

import os
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from almanac_contracts.limits import MAX_DOCUMENT_BYTES
from almanac_index.sources.harvest import Advance, Gathering
from almanac_search.readme.card import read_card
from almanac_search.readme.repository import repository_record

_READMES = ("readme.md", "readme.markdown", "readme.txt", "readme")


def gather_folder(root: Path, advance: Advance) -> Gathering:
    gathering = Gathering()
    loose = [file for file in sorted(root.iterdir()) if _is_markdown(file)]
    files = [*loose, *_nested_readmes(root)]
    for done, file in enumerate(files, 1):
        where = file.relative_to(root).as_posix()
        is_nested = file.parent != root
        project = file.parent if is_nested else file.with_suffix("")
        read_beside = partial(_read_beside, file.parent) if is_nested else lambda _: ""
        if not is_nested and file.name.lower() in _READMES and len(files) > 1:
            gathering.skip(where, "the folder's own README")
        elif not _is_inside(file, root):
            gathering.skip(where, "a link to a file outside the folder")
        else:
            try:
                card = read_card(_read(file))
            except ValueError as error:
                gathering.skip(where, str(error))
            else:
                known = {"id": project.relative_to(root).as_posix()}
                gathering.add(where, *repository_record(project.name, card, read_beside, known))
        advance(done, len(files))
    return gathering


def _is_markdown(file: Path) -> bool:
    is_hidden = file.name.startswith(".")
    return file.suffix.lower() in (".md", ".markdown") and file.is_file() and not is_hidden


def _nested_readmes(root: Path) -> Iterator[Path]:
    """The topmost README on each branch: any below it belong to the same project."""
    for folder, subfolders, names in os.walk(root):
        subfolders[:] = sorted(name for name in subfolders if not name.startswith((".", "__")))
        by_lower = {name.lower(): name for name in names}
        readme = next((by_lower[name] for name in _READMES if name in by_lower), None)
        if readme and Path(folder) != root:
            subfolders.clear()
            yield Path(folder, readme)


def _is_inside(file: Path, folder: Path) -> bool:
    """An entrant's repository may link to any file of the organiser's."""
    return file.is_file() and file.resolve().is_relative_to(folder.resolve())


def _read(file: Path) -> str:
    if file.stat().st_size > MAX_DOCUMENT_BYTES:
        raise ValueError(f"larger than {MAX_DOCUMENT_BYTES >> 20} MB")
    try:
        return file.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError:
        raise ValueError("not UTF-8 text; save it as UTF-8") from None


def _read_beside(folder: Path, name: str) -> str:
    try:
        return _read(folder / name) if _is_inside(folder / name, folder) else ""
    except ValueError:
        return ""
