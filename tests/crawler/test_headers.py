import pytest

from archiver.crawler import headers
from archiver.model.saved import Revision


def revision(type="png", **fields):
    stored = headers.kept({name.replace("_", "-"): value for name, value in fields.items()})
    return Revision("", type, type, "2024-01-01T00:00:00Z", stored)


@pytest.mark.parametrize(
    ("value", "rules"),
    [
        ("NoIndex, nofollow", {"noindex", "nofollow"}),
        ("none", {"noindex", "nofollow"}),
        ("max-image-preview:none", set()),
        ("max-snippet: 20, noindex", {"noindex"}),
        ("unavailable_after: Friday, 25 Jun 2030 15:00:00 PST, noindex", {"noindex"}),
        ("googlebot: noindex, nofollow", set()),
        ("googlebot: nofollow, , noindex", {"noindex"}),
        ("googlebot: nofollow, Archiver: noindex", {"noindex"}),
    ],
)
def test_x_robots_tag(value, rules):
    assert headers.robots_rules(revision(x_robots_tag=value)) & {"noindex", "nofollow"} == rules


@pytest.mark.parametrize(
    ("value", "name"),
    [
        ('attachment; filename="Budget; 2024.csv"', "Budget; 2024.csv"),
        ("inline; filename=a.pdf", "a.pdf"),
        ("attachment; filename*=UTF-8''caf%C3%A9.pdf; filename=cafe.pdf", "café.pdf"),
        ('attachment; filename="caf\xc3\xa9.pdf"', "café.pdf"),
        ('attachment; filename="../up/a.pdf"', "a.pdf"),
        ("attachment", ""),
    ],
)
def test_content_disposition(value, name):
    assert revision(content_disposition=value).given_name == name


def test_the_tag_of_a_compressed_reply_is_also_sent_without_its_suffix():
    assert headers.conditions(revision(etag='"9b-gzip"')) == {"If-None-Match": '"9b-gzip", "9b"'}
    assert headers.conditions(revision(etag='W/"9b"')) == {"If-None-Match": 'W/"9b"'}


@pytest.mark.parametrize(
    ("type", "value", "expected"),
    [
        ("png", "max-age=172800, immutable", True),
        ("png", "max-age=3600, immutable", False),
        ("png", "max-age=172800", False),
        ("html", "max-age=172800, immutable", False),
    ],
)
def test_a_file_is_immutable_for_as_long_as_was_promised(type, value, expected):
    assert headers.is_immutable(revision(type, cache_control=value), "2024-01-02T00:00:00Z") == expected
