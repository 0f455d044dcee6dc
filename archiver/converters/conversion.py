"""One conversion: a pure function of bytes, URL and options."""

from collections.abc import Iterator

from archiver.converters import registry
from archiver.converters.document import Source
from archiver.converters.markdown import write
from archiver.model import limits, marks, urls
from archiver.model.blob import spool
from archiver.model.errors import ArchiverError, ConversionError, is_disk_full
from archiver.model.page import Draft, Link


def convert(source: Source, format: str) -> Draft:
    try:
        return _draft(source, format)
    except ArchiverError:
        raise
    except MemoryError:
        raise ConversionError("converting it needs more memory than the limit", "too_large") from None
    except BaseException as error:
        # A panic in a library written in Rust is no Exception, and its class cannot be imported.
        if is_disk_full(error) or not (
            isinstance(error, Exception) or type(error).__name__ == "PanicException"
        ):
            raise
        # A damaged file can make a parser raise anything, and that must fail only this file.
        raise ConversionError(f"cannot be read as {format}: {type(error).__name__}: {error}") from error


def _draft(source: Source, format: str) -> Draft:
    document = registry.reader(format)(source)
    anchors: dict[str, str] = {}
    found: dict[str, dict[str, None]] = {marks.LINK: {}, marks.IMAGE: {}}

    def encoded() -> Iterator[bytes]:
        for piece in write(document.blocks, anchors):
            for kind, known in found.items():
                if kind in piece:
                    known.update(dict.fromkeys(marks.targets(piece, kind)))
            yield piece.encode(errors="replace")

    text = spool(encoded(), source.scratch)
    targets = list(found[marks.LINK])
    images = [target for target in found[marks.IMAGE] if not target.startswith(marks.ASSET)]
    links = document.links
    if links is None:
        links = list(dict.fromkeys(Link(url.partition("#")[0]) for url in targets if urls.is_web(url)))
    return Draft(
        document.metadata,
        text,
        anchors,
        targets,
        images,
        links,
        document.assets,
        _capped(list(dict.fromkeys(document.warnings))),
        document.signals,
        document.navigation,
    )


def _capped(warnings: list[str]) -> list[str]:
    more = len(warnings) - limits.WARNINGS
    return [*warnings[: limits.WARNINGS], f"and {more} more parts cannot be read"] if more > 0 else warnings
