import pytest

from archiver.fetch.cookies import CookieJar, read_cookies
from archiver.model.errors import UsageError

EXPORT = (
    "# Netscape HTTP Cookie File\n\n"
    ".docs.test\tTRUE\t/\tFALSE\t0\tsession\tone two\n"
    "#HttpOnly_docs.test\tFALSE\t/\tTRUE\t99999999999\tlogin\ta=b\n"
    "docs.test\tFALSE\t/kb\tFALSE\t99999999999\tempty\t\n"
    "docs.test\tFALSE\t/\tFALSE\t1\texpired\tx\n"
)


def header(jar, url):
    return jar.header(url, with_users=True, initiator="")


def jar_of(tmp_path, content):
    (tmp_path / "cookies.txt").write_bytes(content)
    return CookieJar(read_cookies(tmp_path / "cookies.txt"))


@pytest.mark.parametrize(
    "content",
    [
        EXPORT.encode(),
        EXPORT.encode("utf-8-sig"),
        EXPORT.encode("utf-16"),
        EXPORT.partition("\n\n")[2].encode("utf-8-sig"),
        EXPORT.replace("\n", "\r\n").encode(),
        EXPORT.replace("\t", "    ").encode(),
        EXPORT.replace("\t", " \t ").encode(),
        EXPORT.replace("\t0\t", "\t\t").encode(),
        EXPORT.replace("\t0\t", "\t-1\t").encode(),
        EXPORT.replace("999\t", "999.25\t").replace("TRUE", "true").encode(),
    ],
)
def test_an_export_reads_the_same_however_it_was_saved(tmp_path, content):
    assert header(jar_of(tmp_path, content), "https://docs.test/kb/a") == "empty=; session=one two; login=a=b"


@pytest.mark.parametrize(
    ("url", "expected"),
    [
        ("https://docs.test/kbd", "session=one two; login=a=b"),
        ("http://docs.test/", "session=one two"),
        ("https://a.docs.test/kb", "session=one two"),
        ("https://mydocs.test/", ""),
    ],
)
def test_a_cookie_goes_only_where_it_belongs(tmp_path, url, expected):
    assert header(jar_of(tmp_path, EXPORT.encode()), url) == expected


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b'[{"name": "id", "value": "secret"}]', "is JSON: export the cookies in the Netscape"),
        (b"# Cookies\nid=secret; theme=dark\n", "line 2: a cookie has seven fields"),
        (b"# Netscape HTTP Cookie File\n", "holds no cookies"),
    ],
)
def test_another_kind_of_file_is_refused_without_being_quoted(tmp_path, content, message):
    with pytest.raises(UsageError, match=message) as caught:
        jar_of(tmp_path, content)
    assert "secret" not in str(caught.value)


def test_a_missing_file_is_refused(tmp_path):
    with pytest.raises(UsageError, match=r"cannot read .*: No such file"):
        read_cookies(tmp_path / "none.txt")


@pytest.mark.parametrize(
    ("set_cookie", "url", "expected"),
    [
        ("id=1", "https://a.docs.test/kb/other", "id=1"),
        ("id=1", "https://a.docs.test/", ""),
        ("id=1", "http://a.docs.test/kb/other", ""),
        ("id=1; Path=/", "https://b.a.docs.test/", ""),
        ("id=1; path=/; DOMAIN=.Docs.test", "https://b.docs.test/", "id=1"),
        ("id=1; Path=/; Domain=test", "https://other.test/", ""),
        ("id=1; Path=/; Domain=other.test", "https://other.test/", ""),
        ("id=1; Max-Age=0", "https://a.docs.test/kb", ""),
        ("id=1; Expires=Thu, 01-Jan-1970 00:00:01 GMT", "https://a.docs.test/kb", ""),
        ("id=1; Expires=Thu, 01 Jan 1970 00:00:01 GMT; Max-Age=99", "https://a.docs.test/kb", "id=1"),
        ("id=1; Expires=soon; Max-Age=x", "https://a.docs.test/kb", "id=1"),
    ],
)
def test_a_sites_cookie_keeps_to_its_attributes(set_cookie, url, expected):
    jar = CookieJar()
    jar.accept("https://a.docs.test/kb/page", set_cookie)
    assert header(jar, url) == expected


def test_a_flood_of_cookies_is_bounded_and_spares_the_login():
    jar = CookieJar()
    for name in ["login", *range(500)]:
        jar.accept("http://docs.test/", f"{name}=1")
    sent = header(jar, "http://docs.test/").split("; ")
    assert (sent[0], len(sent)) == ("login=1", 180)
