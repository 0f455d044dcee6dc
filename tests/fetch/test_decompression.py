import gzip
import random
import zlib

import brotli
import pytest
import zstandard

from archiver.fetch.decompression import decompress
from archiver.model.errors import FetchError
from tests.support.fetching import failure, fetch, fetcher
from tests.support.server import Reply

TEXT = b"".join(b"heron %d\n" % number for number in range(3000))
CODINGS = [
    ("gzip", gzip.compress),
    ("deflate", zlib.compress),
    ("deflate", lambda data: zlib.compress(data, wbits=-15)),
    ("br", lambda data: brotli.compress(data, quality=2)),
    ("zstd", zstandard.compress),
    ("GZIP, zstd", lambda data: zstandard.compress(gzip.compress(data))),
]
each_coding = pytest.mark.parametrize(("name", "compress"), CODINGS)


def in_pieces(data, generator):
    while data:
        size = generator.choice([1, 2, 7, 256, 5000])
        yield data[:size]
        data = data[size:]


@each_coding
def test_a_compressed_reply_arrives_plain(site, name, compress):
    site.pages["/"] = Reply(compress(TEXT), headers={"Content-Encoding": name})
    response = fetch(site.url())
    assert (response.body.read(), "content-encoding" in response.headers) == (TEXT, False)


@each_coding
def test_a_cut_stream_is_noticed_though_its_length_is_right(site, name, compress):
    site.pages["/"] = Reply(compress(TEXT)[:-20], headers={"Content-Encoding": name})
    with fetcher(site.url()) as http:
        assert failure(http, site.url()) == ("network", "the compressed reply was cut short", True)


@each_coding
def test_any_split_gives_the_whole_and_any_cut_an_error(name, compress):
    generator, data = random.Random(1), compress(TEXT)
    for _ in range(30):
        assert b"".join(decompress(in_pieces(data, generator), name)) == TEXT
        with pytest.raises(FetchError):
            list(decompress(in_pieces(data[: generator.randrange(1, len(data))], generator), name))


@each_coding
def test_a_stream_that_swells_comes_in_bounded_pieces(name, compress):
    sizes = [len(piece) for piece in decompress(iter([compress(bytes(20_000_000))]), name)]
    assert sum(sizes) == 20_000_000
    assert max(sizes) < 9_000_000


@pytest.mark.parametrize(("name", "compress"), [("gzip", gzip.compress), ("zstd", zstandard.compress)])
def test_streams_in_a_row_are_all_read(name, compress):
    generator = random.Random(2)
    for _ in range(30):
        pieces = in_pieces(compress(b"grey ") + compress(b"") + compress(b"heron"), generator)
        assert b"".join(decompress(pieces, name)) == b"grey heron"


def test_padding_after_gzip_is_ignored():
    assert list(decompress(iter([gzip.compress(b"heron") + b"\r\n\0"]), "gzip")) == [b"heron"]


@pytest.mark.parametrize("name", ["identity", "utf-8", "none"])
def test_a_name_that_is_no_compression_is_ignored(name):
    assert list(decompress(iter([b"heron"]), name)) == [b"heron"]


@pytest.mark.parametrize("name", ["gzip", "br", "zstd"])
def test_an_empty_body_is_empty_and_a_damaged_one_an_error(name):
    assert list(decompress(iter([]), name)) == []
    with pytest.raises(FetchError, match=f"the reply's {name} compression is damaged"):
        list(decompress(iter([b"\xff" * 99]), name))


def test_many_layers_are_refused():
    with pytest.raises(FetchError, match="compressed 9 times over"):
        decompress(iter([]), "gzip," * 9)
