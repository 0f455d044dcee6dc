import pytest

from archiver.model import urls


@pytest.mark.parametrize(
    "noise",
    ["?", "#top", "?utm_source=n", "?PHPSESSID=1", "?sid=abc123", "?session_id=xyz1", ";jsessionid=A1"],
)
def test_noise_does_not_make_a_url_new(noise):
    assert urls.key(f"https://www.site.test/a{noise}") == "site.test/a"


@pytest.mark.parametrize(
    "query", ["sid=12345", "session=2019-spring", "session_id=7", "sid=story42", "q=utm_source"]
)
def test_a_query_that_may_name_content_counts(query):
    assert urls.key(f"http://site.test/a?{query}") == f"site.test/a?{query}"
