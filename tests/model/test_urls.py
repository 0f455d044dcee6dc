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


@pytest.mark.parametrize(
    ("fragment", "route", "anchor"),
    [
        ("#section", "", "section"),
        ("#!section", "", "!section"),
        ("#/", "", ""),
        ("#!/#top", "", "top"),
        ("#/guide/", "#/guide/", ""),
        ("#!/item?id=3", "#!/item?id=3", ""),
        ("#/guide#install", "#/guide", "install"),
    ],
)
def test_a_route_names_a_page_and_an_anchor_does_not(fragment, route, anchor):
    url = f"http://a.test/app{fragment}"
    assert urls.split_anchor(url) == (f"http://a.test/app{route}", anchor)
    assert (urls.route(url), urls.key(url)) == (route, f"a.test/app{route}")
    assert urls.requestable(url) == "http://a.test/app"


def test_a_route_is_cleaned_and_judged_as_a_path_is():
    assert urls.clean("http://a.test/?gclid=1#/a?utm_source=x&page=2") == "http://a.test/#/a?page=2"
    assert urls.clean("http://a.test/#/?utm_source=x") == "http://a.test/"
    assert urls.route_as_path("http://a.test/app/#!/posts/7?x=1") == "http://a.test/posts/7?x=1"
