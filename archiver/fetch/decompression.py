"""Decoders for Content-Encoding, with output of bounded size. Unlike urllib3's, they detect truncation."""

import zlib
from collections.abc import Callable, Iterator

import brotli
import zstandard

from archiver.model import limits
from archiver.model.errors import FetchError

ACCEPTED = "gzip, deflate, br, zstd"

_MOST_LAYERS = 3
_GZIP_SIGNATURE = b"\x1f\x8b"
_ZSTD_STEP = 256  # zstandard cannot bound its output, and this much input gives at most 8 MB


def decompress(chunks: Iterator[bytes], content_encoding: str) -> Iterator[bytes]:
    """Like a browser, ignore names that are no compression, such as `identity` or `utf-8`."""
    layers = [name for word in content_encoding.lower().split(",") if (name := word.strip()) in _DECODERS]
    if len(layers) > _MOST_LAYERS:
        raise FetchError(f"the reply is compressed {len(layers)} times over", "too_large")
    for name in reversed(layers):
        chunks = _decode(name, chunks)
    return chunks


def _decode(name: str, chunks: Iterator[bytes]) -> Iterator[bytes]:
    try:
        if start := _at_least(2, b"", chunks):
            yield from filter(None, _DECODERS[name](start, chunks))
    except (zlib.error, brotli.error, zstandard.ZstdError) as error:
        raise FetchError(f"the reply's {name} compression is damaged") from error


def _gzip(data: bytes, chunks: Iterator[bytes]) -> Iterator[bytes]:
    while True:
        member = zlib.decompressobj(16 + zlib.MAX_WBITS)
        yield from _inflate(member, data, chunks)
        data = _at_least(2, member.unused_data, chunks)
        if not data.startswith(_GZIP_SIGNATURE):
            return


def _deflate(data: bytes, chunks: Iterator[bytes]) -> Iterator[bytes]:
    # Servers send it both with and without zlib's header.
    has_header = data[0] & 0x0F == zlib.DEFLATED and int.from_bytes(data[:2]) % 31 == 0
    return _inflate(zlib.decompressobj(zlib.MAX_WBITS if has_header else -zlib.MAX_WBITS), data, chunks)


def _inflate(stream: "zlib._Decompress", data: bytes, chunks: Iterator[bytes]) -> Iterator[bytes]:
    while True:
        yield (piece := stream.decompress(data, limits.MEGABYTE))
        if stream.eof:
            return
        data = stream.unconsumed_tail if piece else _more(chunks)


def _brotli(data: bytes, chunks: Iterator[bytes]) -> Iterator[bytes]:
    stream = brotli.Decompressor()
    while True:
        yield (piece := stream.process(data, output_buffer_limit=limits.MEGABYTE))
        if stream.is_finished():
            return
        data = b"" if piece or not stream.can_accept_more_data() else _more(chunks)


def _zstd(data: bytes, chunks: Iterator[bytes]) -> Iterator[bytes]:
    decompressor, rest = zstandard.ZstdDecompressor(), memoryview(data)
    while rest:
        frame = decompressor.decompressobj()
        while not frame.eof:
            rest = rest or memoryview(_more(chunks))
            yield frame.decompress(rest[:_ZSTD_STEP])
            rest = rest[min(len(rest), _ZSTD_STEP) - len(frame.unused_data) :]
        rest = rest or memoryview(next(chunks, b""))


def _at_least(size: int, data: bytes, chunks: Iterator[bytes]) -> bytes:
    while len(data) < size and (chunk := next(chunks, b"")):
        data += chunk
    return data


def _more(chunks: Iterator[bytes]) -> bytes:
    if chunk := next(chunks, b""):
        return chunk
    raise FetchError("the compressed reply was cut short", retryable=True)


_DECODERS: dict[str, Callable[[bytes, Iterator[bytes]], Iterator[bytes]]] = {
    "gzip": _gzip,
    "x-gzip": _gzip,
    "deflate": _deflate,
    "br": _brotli,
    "zstd": _zstd,
}
