"""Finds the entries in a folder: a Markdown file, or a folder with a README, for each."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from almanac_index.sources.harvest import Remark

MAX_FOLDER_DEPTH = 32

_READMES = ("readme.md", "readme.markdown", "readme.txt", "readme.rst", "readme")
_MARKDOWN = (".md", ".markdown")
_PICTURES = (".png", ".jpg", ".jpeg", ".gif", ".svg", ".webp", ".ico")
_DOCUMENTS = (".pdf", ".docx", ".pptx", ".txt", ".csv", ".xlsx", ".zip")
_PAPERWORK = re.compile(
    r"licen[cs]e|contributing|code.of.conduct|changelog|security|rules|_?(.*[ _-])?template",
    re.IGNORECASE,
)
# The folders that a project is made of.
_PARTS = re.compile(
    r"(.*[_-])?(src|lib|docs?|(front|back).?end|client|server|web|ui|apps?|api|mobile|android|ios"
    r"|firmware|hardware|contracts|data(sets)?|models?|notebooks|scripts|tests?|examples?|demo"
    r"|assets|static|public|images|img|packages|node_modules|vendor|venv)",
    re.IGNORECASE,
)
_GROUP = re.compile(
    r"\b(submissions|entries|projects|teams)\b|\A\W*(track|category|round|(19|20)\d\d)\b",
    re.IGNORECASE,
)


class EntryFile(NamedTuple):
    path: Path
    # The project's folder, or the file's own name without its ending.
    project: Path

    @property
    def has_folder(self) -> bool:
        return self.project == self.path.parent


def find_entries(root: Path) -> list[EntryFile | Remark]:
    """Returns each entry's file, and the reason for whatever else might have been one."""
    return list(_Walk(root).group(root))


class _Walk:
    def __init__(self, root: Path) -> None:
        self._root = root

    def group(self, folder: Path) -> Iterator[EntryFile | Remark]:
        """Yields the entries of a folder that is not itself a project."""
        files, folders = _contents(folder)
        readme = _readme(files)
        found: list[EntryFile | Remark] = []
        for file in files:
            if file == readme or file.suffix.lower() in _PICTURES:
                continue
            if _PAPERWORK.fullmatch(file.stem):
                found.append(self._remark(file, "a template or the event's own paperwork"))
            elif file.suffix.lower() in _MARKDOWN:
                found.append(EntryFile(file, file.with_suffix("")))
            else:
                found.append(self._remark(file, "not Markdown"))
        for inner in folders:
            found += self._folder(inner)
        if readme and any(isinstance(item, EntryFile) for item in found):
            yield self._remark(readme, "the folder's own README")
        elif readme:
            yield EntryFile(readme, readme.with_suffix(""))
        yield from found

    def _folder(self, folder: Path) -> Iterator[EntryFile | Remark]:
        if folder.is_symlink():
            yield self._remark(folder, "a link to a folder")
            return
        if len(folder.relative_to(self._root).parts) > MAX_FOLDER_DEPTH:
            yield self._remark(folder, f"more than {MAX_FOLDER_DEPTH} folders deep")
            return
        files, folders = _contents(folder)
        readme = _readme(files)
        if readme is None:
            found = list(self.group(folder))
            # Loose pages in a "docs" folder are nobody's entry.
            is_part = _PARTS.fullmatch(folder.name)
            has_entry = any(
                isinstance(i, EntryFile) and (i.has_folder or not is_part) for i in found
            )
            yield from found if has_entry else [self._remark(folder, "a folder with no README")]
            return
        inner = [f for f in folders if not _PARTS.fullmatch(f.name)]
        below = [item for f in inner for item in self._folder(f)]
        projects = [item for item in below if isinstance(item, EntryFile) and item.has_folder]
        if self._is_group(readme, files, len(projects)):
            yield self._remark(readme, "the folder's own README")
            yield from (EntryFile(file, file.with_suffix("")) for file in _pages(files, readme))
            yield from below
            yield from (item for f in folders if f not in inner for item in self._folder(f))
        else:
            yield EntryFile(readme, folder)
            yield from (self._remark(p.path, "part of the project above it") for p in projects)

    def _is_group(self, readme: Path, files: list[Path], projects: int) -> bool:
        """Tells a track or a year from a project: it has entries below it and no code."""
        plain = (*_MARKDOWN, *_PICTURES, *_DOCUMENTS, "")
        if any(file.suffix.lower() not in plain for file in files) or not readme.is_file():
            return False
        with readme.open(encoding="utf-8", errors="replace") as stream:
            says_so = _GROUP.search(readme.parent.name) or _GROUP.search(stream.read(400))
        return projects > 1 or bool(says_so and (projects or len(_pages(files, readme)) > 1))

    def _remark(self, path: Path, reason: str) -> Remark:
        return Remark(path.relative_to(self._root).as_posix(), reason)


def _contents(folder: Path) -> tuple[list[Path], list[Path]]:
    shown = sorted(path for path in folder.iterdir() if not path.name.startswith((".", "__")))
    return [path for path in shown if not path.is_dir()], [path for path in shown if path.is_dir()]


def _readme(files: list[Path]) -> Path | None:
    by_name = {file.name.lower(): file for file in files}
    return next((by_name[name] for name in _READMES if name in by_name), None)


def _pages(files: list[Path], readme: Path) -> list[Path]:
    pages = (file for file in files if file != readme and file.suffix.lower() in _MARKDOWN)
    return [page for page in pages if not _PAPERWORK.fullmatch(page.stem)]
