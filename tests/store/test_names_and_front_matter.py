import random
import re

import yaml

from archiver.model import urls
from archiver.model.errors import one_line
from archiver.model.page import Metadata
from archiver.store import front_matter, names

AWKWARD = [
    *"aZé日 :#-'\"\\\n\t{[&*!|>%@`,?.1/<\x00\x85\u2028",
    "no",
    "null",
    "1e3",
    "2020-01-01",
    "---",
    "CON",
    "%2F",
    "..",
]


def awkward_texts(count):
    draw = random.Random(0)
    return ("".join(draw.choices(AWKWARD, k=draw.choice([1, 2, 4, 200]))) for _ in range(count))


def test_any_text_survives_the_front_matter():
    for text in filter(one_line, awkward_texts(1500)):
        written = front_matter.write("", "html", Metadata(title=text))
        expected = {"title": one_line(text), "type": "html"}
        assert yaml.safe_load(written.removesuffix("---\n\n")) == expected
        assert front_matter.split(written + "Body") == (expected, "Body")


def test_any_url_has_a_short_safe_name_of_its_own():
    keys = {urls.key(urls.resolve("./" + text, "http://site.test/")) for text in awkward_texts(1500)}
    files = {names.raw_file(key, "download") for key in keys} | set(map(names.page_file, keys))
    assert len(files) == 2 * len(keys)
    assert all(re.fullmatch(names.PATTERN, file) and len(file) <= 120 for file in files)
