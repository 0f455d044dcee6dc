"""Converting local files and folders."""

import math
import multiprocessing
import os
import sys
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial
from itertools import groupby
from pathlib import Path, PurePath
from typing import BinaryIO
from urllib.parse import unquote

from archiver.converters.registry import READERS, why_unread
from archiver.converters.sniff import sniff
from archiver.jobs.job import Job
from archiver.jobs.learning import learn
from archiver.jobs.workers import Workers, ahead, cores, open_workers
from archiver.model import limits
from archiver.model.blob import Blob, spool
from archiver.model.errors import ArchiverError, ConversionError, UsageError, is_disk_full
from archiver.model.page import Draft, Metadata
from archiver.model.settings import ConvertOptions, Settings
from archiver.model.template import SAMPLE_PAGES, SiteTemplate
from archiver.store import standalone
from archiver.store.files import write_atomically
from archiver.store.names import ASSET_FOLDER

STANDARD_INPUT = Path("-")
_LARGEST_SENT = 8 * limits.MEGABYTE  # larger bytes go to a file, or each part would carry a copy
_PAGE_SUFFIXES = (".html", ".htm", ".xhtml", ".shtml", ".php", ".asp", ".aspx")


@dataclass(frozen=True)
class Converted:
    """One file as Markdown."""

    markdown: str  # with its front matter
    type: str
    metadata: Metadata
    assets: dict[str, bytes]  # embedded images, by the relative path that the Markdown shows them at
    warnings: list[str]  # parts that could not be read


@dataclass
class FileReport:
    path: Path
    error: str = ""
    warnings: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class _Input:
    path: Path
    place: PurePath  # within the output folder
    folder: Path | None = None  # the folder whose walk found it


def convert_one(body: Blob, name: str, url: str, options: ConvertOptions) -> Converted:
    try:
        body.read(0)
    except OSError as error:
        raise ConversionError(f"{body.content!s}: {error.strerror}") from error
    format = _readable(sniff(body, name=name))
    with ExitStack() as undo:
        # The pool starts only if the reader hands out parts. A daemon process may not have children.
        may_spread = format == "pdf" and cores() > 1 and not multiprocessing.current_process().daemon
        helpers = undo.enter_context(closing(open_workers(None))) if may_spread else None
        if helpers and isinstance(body.content, bytes) and body.size > _LARGEST_SENT:
            scratch = undo.enter_context(tempfile.TemporaryDirectory(prefix="archiver-"))
            body = spool([body.content], Path(scratch), 0)
        draft = Job(body, format, options, url, name).run(helpers)
    assets = {ASSET_FOLDER + name: asset.read() for name, asset in draft.assets.items()}
    markdown = "".join(standalone.markdown(draft, format, url))
    return Converted(markdown, format, draft.metadata, assets, draft.warnings)


def convert_paths(paths: Sequence[Path], settings: Settings, stream: BinaryIO) -> Iterator[FileReport]:
    """Convert into `settings.output`, or else to the stream, and report on each file in order."""
    output = settings.output
    inputs = [found for path in paths for found in _walk(path, output)]
    if output:
        _check_places(inputs)
        output.mkdir(parents=True, exist_ok=True)
    alone = len(inputs) == 1 and not settings.cluster
    with (
        tempfile.TemporaryDirectory(prefix=".archiver-", dir=output) as scratch,
        closing(open_workers(settings.workers, settings.cluster)) as workers,
    ):
        batch = _Batch(settings, workers, Path(scratch), stream, alone)
        if settings.conversion.uses_templates:
            batch.learn_templates(inputs)
        for item, finish in ahead(((item, batch.start(item)) for item in inputs), 8 * workers.count):
            try:
                yield FileReport(item.path, warnings=finish())
            except ConversionError as error:
                yield FileReport(item.path, str(error))
            except OSError as error:
                if is_disk_full(error) or isinstance(error, BrokenPipeError):
                    raise
                yield FileReport(item.path, error.strerror or str(error))


@dataclass
class _Batch:
    settings: Settings
    workers: Workers
    scratch: Path
    stream: BinaryIO
    alone: bool  # one file is quickest converted in this process
    becomes_markdown: Callable[[str, str], bool] = field(
        default_factory=lambda: lru_cache(4096)(_becomes_markdown)
    )
    templates: dict[Path | None, SiteTemplate] = field(default_factory=dict)  # by folder

    def learn_templates(self, inputs: Sequence[_Input]) -> None:
        """Learn from each folder's start page, and from pages spread evenly over the rest."""
        for folder, items in groupby(inputs, lambda item: item.folder):
            pages = sorted(
                (item for item in items if folder and item.path.suffix.lower() in _PAGE_SUFFIXES),
                key=_start_first,
            )
            jobs = {
                item.place.as_posix(): Job(Blob(item.path), "html", self.settings.conversion)
                for item in pages[:: math.ceil(len(pages) / SAMPLE_PAGES) or 1]
                if item.path.is_file() and os.access(item.path, os.R_OK)
            }
            if template := learn(self.workers, jobs):
                self.templates[folder] = template

    def start(self, item: _Input) -> Callable[[], list[str]]:
        """Set a file's conversion going. The result finishes it, and returns its warnings."""
        try:
            body = self._body(item.path)
            format = sniff(body, name=item.place.name)
            if format not in READERS and item.folder:
                return partial(self._pass_on, item, body, format)
            job = Job(
                body, _readable(format), self.settings.conversion, "", item.place.name, "", self.scratch
            )
        except (ArchiverError, OSError) as error:
            return partial(_raise, error)
        if template := self.templates.get(item.folder):
            job = replace(job, template=template.for_page(item.place.as_posix()))
        if self.alone:
            helpers = self.workers if min(self.workers.count, cores()) > 1 else None
            return lambda: self._write(item, format, job.run(helpers))
        future = job.submit(self.workers)
        return lambda: self._write(item, format, job.result(future, self.workers))

    def _body(self, path: Path) -> Blob:
        if path == STANDARD_INPUT:
            return spool(iter(partial(sys.stdin.buffer.read, limits.MEGABYTE), b""), self.scratch)
        with path.open("rb") as file:  # a pipe can be read only once
            return Blob(path) if path.is_file() else Blob(file.read())

    def _pass_on(self, item: _Input, body: Blob, format: str) -> list[str]:
        """Copy what is not converted, so that the pages beside it keep their images."""
        if not self.settings.output:
            return [f"skipped: {why_unread(format)}"]
        write_atomically(self.settings.output / item.place, body.chunks(), self.scratch)
        return []

    def _write(self, item: _Input, format: str, draft: Draft) -> list[str]:
        if output := self.settings.output:
            root = "../" * (len(item.place.parts) - 1)
            text = standalone.markdown(
                draft, format, root=root, relink=partial(_to_converted, item, self.becomes_markdown)
            )
            for name, asset in draft.assets.items():
                write_atomically(output / ASSET_FOLDER / name, asset.chunks(), self.scratch)
            write_atomically(output / f"{item.place}.md", map(str.encode, text), self.scratch)
        else:
            self.stream.writelines(map(str.encode, standalone.markdown(draft, format)))
            self.stream.flush()
            if draft.assets:
                draft.warnings.append(f"its {len(draft.assets)} embedded image(s) are saved only with -o")
        for blob in (draft.text, *draft.assets.values()):
            blob.discard()
        return draft.warnings


def _walk(path: Path, output: Path | None) -> Iterable[_Input]:
    if path == STANDARD_INPUT:
        return [_Input(path, PurePath("stdin"))]
    if not path.is_dir():
        return [_Input(path, PurePath(path.name))]
    files: list[Path] = []
    written_to = {output.resolve()} if output else set()
    # A folder that cannot be listed is kept as an input, so that its error is reported.
    walk = os.walk(path, onerror=lambda error: files.append(Path(error.filename)), followlinks=True)
    for folder, children, names in walk:
        above = [Path(folder), *Path(folder).absolute().parents]  # a symbolic link to one of these would loop
        barred = written_to | {each.resolve() for each in above}
        children[:] = sorted(
            child
            for child in children
            if not child.startswith(".") and Path(folder, child).resolve() not in barred
        )
        # "~$" opens the name of the lock file that Office keeps beside an open document.
        files.extend(Path(folder, name) for name in sorted(names) if not name.startswith((".", "~$")))
    # Opening a named pipe would wait for a writer.
    found = [_Input(file, file.relative_to(path), path) for file in files if not file.is_fifo()]
    if not found:
        raise UsageError(f"{path} holds no files")
    return found


def _start_first(item: _Input) -> tuple[int, bool]:
    return len(item.place.parts), item.place.stem.lower() != "index"


def _check_places(inputs: list[_Input]) -> None:
    taken: dict[PurePath, Path] = {}
    for item in inputs:
        if taken.setdefault(item.place, item.path) != item.path:
            raise UsageError(f"{taken[item.place]} and {item.path} would both become {item.place}.md")


def _to_converted(item: _Input, becomes_markdown: Callable[[str, str], bool], target: str) -> str:
    """A relative link to another file of the walked folder leads to that file's Markdown."""
    path, mark, fragment = target.partition("#")
    if not item.folder or ":" in path or path.startswith("/"):
        return target
    file = os.path.join(os.path.dirname(item.path), unquote(path))
    return f"{path}.md{mark}{fragment}" if becomes_markdown(file, str(item.folder)) else target


def _becomes_markdown(name: str, folder: str) -> bool:
    file = Path(os.path.abspath(name))
    is_walked = os.path.isfile(file) and file.is_relative_to(os.path.abspath(folder))
    return is_walked and sniff(Blob(file), name=file.name) in READERS


def _readable(format: str) -> str:
    if format not in READERS:
        raise ConversionError(why_unread(format))
    return format


def _raise(error: Exception) -> list[str]:
    raise error
