import re

import pytest

from archiver.model import urls

TOKEN = "a1" * 10


@pytest.mark.parametrize(
    ("given", "kept"),
    [
        ("/a?x=1&access_token=t", "/a?x=1"),
        ("/a.pdf?Expires=17&Signature=ab&Key-Pair-Id=K&lang=en", "/a.pdf?lang=en"),
        ("/a.pdf?sv=2024&se=2027-01-01&sp=r&sig=ab", "/a.pdf"),
        ("/a.pdf?md5=ab&expires=17", "/a.pdf"),
        (f"/a.pdf?token={TOKEN}", "/a.pdf"),
        (f"/share?token={TOKEN}", "/share?token=sha256-DIGEST"),
        ("/list?expires=2027&sig=up", "/list"),
        ("/list?expires=2027&key=name&sig=", "/list?expires=2027&key=name&sig="),
        ("/talk?SessionID=101", "/talk?SessionID=101"),
        ("/talk?SessionID=9f3a77c1", "/talk"),
        ("/a?_=1700000000000&t=5", "/a?t=5"),
    ],
)
def test_a_clean_url_has_no_secret_and_stays_clean(given, kept):
    clean = urls.clean("https://a.test" + given)
    assert (re.sub("[0-9a-f]{12}$", "DIGEST", clean), urls.clean(clean)) == ("https://a.test" + kept, clean)


@pytest.mark.parametrize("typed", ["http://me:hunter#two@a.test/", "me:hun/ter@2@a.test/"])
def test_a_refused_url_is_shown_without_its_password(typed):
    assert urls.redacted_input(typed).removeprefix("http://") == "a.test/"
