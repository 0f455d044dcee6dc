"""One report and one talk, saved by LibreOffice in each format (tools/make_office_fixtures.py)."""

import random
import struct

import pytest

from archiver.model.errors import ConversionError
from tests.support.containers import unzipped, zipped
from tests.support.converting import draft_of, markdown_of
from tests.support.office import FIXTURES

REPORTS = ["report.odt", "report.docx", "report.doc", "report.rtf"]
TALKS = ["talk.odp", "talk.pptx", "talk.ppt"]
REPORT = """\
# Heron survey

Text is **bold**, *italic*, ~~struck~~ or `max_age`.

The marsh holds 10<sup>6</sup> litres of H<sub>2</sub>O.[^1] Čáp, цапля, 鷺.[^2]

Herons often nest here.[^3]

See [the guide](https://example.com/birds) and [the counts](#counts).

## Method

1. Walk
   - a) slowly
   - b) quietly
2. Count

After a rest:

3. Report

> A heron never hurries.

- Boots
  - tall ones
- Pencil

```
for bird in marsh:
    count(bird)
```

## Counts

| Place | Bird | Nests |
| --- | --- | --- |
| Reeds | grey | 12 |
| Reeds | purple | 3 |
| Total |  | 15 |

A box floats here.

Mind the mud.

![A map](asset:c9b27a65dd17.png)

---

Marsh Society

[^1]: At high tide.

[^2]: Names vary.

[^3]: Comment by Bo Sample: Check this.
"""
TALK = """\
## Herons

- They are **tall**
  - 10<sup>2</sup> cm
- See [the guide](https://example.com/birds)

> Notes: Speak slowly.

## Slide 2

Left, above

Left, below

1. Walk
2. Count

![A map](asset:c9b27a65dd17.png)

## Slide 3 (hidden slide)

| Place | Bird | Nests |
| --- | --- | --- |
| Reeds | grey | 12 |
| Reeds | purple | 3 |
"""


def fixture(name):
    return (FIXTURES / name).read_bytes(), name.rpartition(".")[2]


@pytest.mark.parametrize("name", REPORTS + TALKS)
def test_every_format_gives_the_same_markdown(name):
    expected = REPORT if name in REPORTS else TALK
    if name.endswith((".doc", ".rtf", ".ppt")):
        expected = expected.replace("![A map]", "![]")
    assert markdown_of(*fixture(name)) == expected


@pytest.mark.parametrize("name", REPORTS + TALKS)
def test_every_format_gives_its_title_author_and_date(name):
    draft = draft_of(*fixture(name))
    title = "Heron survey" if name in REPORTS else "Heron talk"
    found = draft.metadata.title, draft.metadata.author, draft.metadata.date, draft.warnings
    assert found == (title, "Ada Example", "2024-05-17", [])


@pytest.mark.parametrize("name", [name for name in REPORTS + TALKS if name != "report.rtf"])
def test_half_a_file_is_called_truncated(name):
    data, format = fixture(name)
    with pytest.raises(ConversionError, match="truncated"):
        draft_of(data[: len(data) // 2], format)


def with_word_header(version, flags):
    data = bytearray(fixture("report.doc")[0])
    start = data.index(b"\xec\xa5")
    struct.pack_into("<H", data, start + 2, version)
    struct.pack_into("<H", data, start + 10, flags)
    return data, start


def test_an_encrypted_word_file_is_called_so():
    with pytest.raises(ConversionError, match="the file is encrypted"):
        draft_of(bytes(with_word_header(0x101, flags=0x100)[0]), "doc")


def test_a_word_95_file_gives_its_text_and_a_warning():
    data, start = with_word_header(0x68, flags=0)
    text = b"Old\rwords\r"
    struct.pack_into("<II", data, start + 0x18, 0x100, 0x100 + len(text))
    struct.pack_into("<8I", data, start + 0x34, len(text), *[0] * 7)
    data[start + 0x100 : start + 0x100 + len(text)] = text
    assert markdown_of(bytes(data), "doc") == "Old\n\nwords\n"
    assert draft_of(bytes(data), "doc").warnings == [
        "only the text of a Word 6 or 95 file is read, not its formatting"
    ]


def test_an_inserted_symbol_in_a_word_file_is_not_the_bracket_that_stands_for_it():
    courier, alpha = bytes.fromhex("084f4a0400514a0400"), bytes.fromhex("06096a010061f00000")
    data = fixture("report.doc")[0].replace(courier, alpha).replace("max_age".encode("utf-16-le"), b"(\0" * 7)
    assert markdown_of(data, "doc") == markdown_of(*fixture("report.doc")).replace("`max_age`", "α" * 7)


def mutated(data, chance):
    if data.startswith(b"PK"):
        members = unzipped(data)
        name = chance.choice([name for name, content in members.items() if content])
        return zipped(members | {name: mutated(members[name], chance)})
    changed = bytearray(data)
    for _ in range(chance.choice([1, 3, 30])):
        changed[chance.randrange(len(changed))] = chance.choice(b"\0\xff019-{}\\x")
    return bytes(changed)


@pytest.mark.parametrize("name", REPORTS + TALKS)
def test_a_damaged_file_is_read_or_refused_in_plain_words(name):
    data, format = fixture(name)
    chance = random.Random(name)
    for _ in range(20):
        try:
            draft_of(mutated(data, chance), format)
        except ConversionError as error:
            assert str(error).startswith("the file is ")
