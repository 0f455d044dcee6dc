import pytest

from archiver.crawler.scope import Scope
from archiver.model.options import settings_of
from archiver.model.page import Link

SITE = "https://a.test"
LOGGED_IN = {"header": "Cookie: session=1"}


def refusal(address, start="/", referrer="/page", text="", kind="", nofollow=False, **options):
    scope = Scope(settings_of([SITE + start], options), [f"{SITE}/"])
    return scope.page_refusal(Link(SITE + address, text, False, kind, nofollow), 1, SITE + referrer)


@pytest.mark.parametrize(
    ("address", "link", "anonymous", "logged_in"),
    [
        ("/x?csrf=1", {}, "token", "token"),
        ("/x?do=edit", {"kind": "article"}, "command", "command"),
        ("/admin/", {}, "admin", "admin"),
        ("/admin/", {"kind": "static"}, None, None),
        ("/logout", {"kind": "static"}, None, "command"),
        ("/Logout", {"kind": "article", "text": "Logout"}, None, None),
        ("/session/end", {"text": "Sign out"}, None, "command"),
        ("/wiki/bin/edit/Main/Heron", {"text": "Edit this page"}, "command", "command"),
        ("/_delete/Heron", {"text": "delete"}, "command", "command"),
        ("/edit/summer-dresses", {"text": "Summer dresses"}, None, None),
        ("/docs/edit/undo", {"text": "Edit"}, None, None),
        ("/setup", {"text": "Admin"}, None, "admin"),
        ("/author/ann/", {"text": "admin"}, None, None),
        ("/x?y=1", {"nofollow": True}, None, "nofollow"),
        ("/download?id=1&sig=ab12", {"nofollow": True}, None, None),
        ("/x", {"kind": "form"}, "form", "form"),
        ("/x", {"kind": "confirmed"}, "confirmed", "confirmed"),
        ("/x", {"kind": "tool"}, "tool", "tool"),
    ],
)
def test_why_a_link_is_left_alone(address, link, anonymous, logged_in):
    assert [refusal(address, **link), refusal(address, **link, **LOGGED_IN)] == [anonymous, logged_in]


@pytest.mark.parametrize(
    ("address", "kind", "glob", "expected"),
    [
        ("/admin/report", "", "/admin/*", None),
        ("/admin/report", "", "*", "admin"),
        ("/admin/users/7/delete", "", "/admin/*", "command"),
        ("/wp-admin/post.php?action=trash&_wpnonce=3f9a1c07be", "", "/wp-admin/*", "command"),
        ("/report?action=build", "", "/report*", None),
        ("/page?action=delete", "", "/page*", "command"),
        ("/doku.php?id=birds:a&do=edit", "tool", "/doku.php?id=birds:*", "tool"),
        ("/doku.php?id=birds:a&do=revisions", "tool", "*do=revisions", None),
        ("/x.php?lang=en&do=edit", "", "*lang=en*", "command"),
        ("/wiki/Special:Statistics", "tool", "/wiki/*", "tool"),
        ("/wiki/Special:Statistics", "tool", "/wiki/Special:*", None),
        ("/items/7/zap", "confirmed", "/items/*", "confirmed"),
        ("/items/7/zap", "confirmed", "/items/*/zap", None),
    ],
)
def test_an_include_lifts_a_refusal_only_by_naming_its_cause(address, kind, glob, expected):
    assert refusal(address, kind=kind, include=glob) == expected


def test_what_the_start_url_has_is_no_cause():
    assert refusal("/b?token=9f8e7d6c5b4a", start="/?token=9f8e7d6c5b4a") is None
    assert refusal("/b?token=9f8e7d6c5b4a&csrf=1", start="/?token=9f8e7d6c5b4a") == "token"
    assert refusal("/admin/users", start="/admin/") is None
