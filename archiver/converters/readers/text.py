"""Plain text, as a code block: nothing else keeps every character, line break and indent unescaped."""

import io
from collections.abc import Iterator

from w3lib.encoding import html_encoding

from archiver.converters.document import Document, Element, Source, element
from archiver.converters.markdown.escaping import without_colours
from archiver.converters.sniff import HEAD_BYTES, unmarked_encoding
from archiver.model import limits

_BLOCK_CHARACTERS = 4 * limits.MEGABYTE
_SAMPLE_BYTES = 64_000


def read(source: Source) -> Document:
    return Document(_blocks(source))


def _blocks(source: Source) -> Iterator[Element]:
    with open_text(source) as file:
        while text := file.read(_BLOCK_CHARACTERS):
            text = without_colours(text + file.readline())
            yield element("pre", text.removeprefix("\ufeff").replace("\f", "\n"))


def open_text(source: Source) -> io.TextIOWrapper:
    """The encoding is judged on the first lines that are not all ASCII, however late they come."""
    if encoding := unmarked_encoding(source.body.read(HEAD_BYTES)):
        return io.TextIOWrapper(source.body.open(), encoding, "replace")
    with source.body.open() as file:
        while (lines := file.read(_SAMPLE_BYTES) + file.readline()) and lines.isascii():
            pass
    # In plain text, a <meta charset> is only words.
    encoding = html_encoding(source.content_type, lines.replace(b"<", b" "), url=source.url or None)
    return io.TextIOWrapper(source.body.open(), encoding, "replace")
