import pytest

from archiver.converters.document import Source
from archiver.converters.readers.container import open_zip, parse_xml, read_member
from archiver.model import limits
from archiver.model.blob import Blob
from archiver.model.errors import ConversionError
from tests.support.containers import ole_file, zipped

SOUND = zipped({"a.xml": "<a>words</a>"}, stored=True)
ENCRYPTED = "the file is encrypted: it needs a password to open"


def refusal(data, member="a.xml"):
    with pytest.raises(ConversionError) as caught, open_zip(Source(Blob(data))) as archive:
        read_member(archive, member)
    return caught.value.kind, str(caught.value)


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "the file is empty"),
        (SOUND[:-30], "the file is truncated: the end of its zip container is missing"),
        (SOUND.replace(b"PK\x01\x02", b"????"), "the file is damaged: its zip container is unreadable"),
        (SOUND.replace(b"words", b"wards"), "the file is damaged: a.xml cannot be unpacked"),
        (zipped({"b.xml": ""}), "the file is damaged: a.xml is missing"),
        (ole_file("EncryptionInfo", "EncryptedPackage"), ENCRYPTED),
        (zipped({"META-INF/manifest.xml": "<manifest:encryption-data/>"}), ENCRYPTED),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_names_its_cause(data, message):
    assert refusal(data) == ("conversion", message)


def test_a_file_that_unpacks_past_the_limit_is_too_large(monkeypatch):
    monkeypatch.setattr(limits, "UNPACKED_BYTES", 5)
    assert refusal(SOUND)[0] == "too_large"


def test_an_outside_entity_is_not_read(tmp_path):
    (other := tmp_path / "other.txt").write_text("private")
    root = parse_xml(f'<!DOCTYPE a [<!ENTITY e SYSTEM "{other.as_uri()}">]><a>x&e;</a>'.encode())
    assert "".join(root.itertext()) == "x&e;"
