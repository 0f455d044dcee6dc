import pytest

from archiver.platforms.actions import Action, acts, path_acts

SITE = "http://site.test"


@pytest.mark.parametrize(
    ("address", "evidence"),
    [
        ("/?p=7&_wpnonce=3f9a1c07be", Action.TOKEN),
        ("/t/4/zap?csrf_token=abc", Action.TOKEN),
        ("/mod/forum/x.php?id=3&sesskey=AbCdEfGh", Action.TOKEN),
        ("/index.php?option=com_users&0123456789abcdef0123456789abcdef=1", Action.TOKEN),
        ("/viewtopic.php?t=15&bookmark=1&hash=8846177a", Action.TOKEN),
        ("/eintrag/7/weg?token=9f8e7d6c5b4a", Action.TOKEN),
        ("/up?id=7&auth=9f8e7d6c5b4a", Action.TOKEN),
        ("/list/unsubscribe?sig=9f8e7d6c5b4a", Action.TOKEN),
        ("/browse?issue_key=MARSH-123", None),
        ("/o/7?sig=9f8e7d6c5b4a", None),
        ("/files/7/zap?token=9f8e7d6c5b4a", Action.TOKEN),
        ("/files/delete/report.pdf?token=9f8e7d6c5b4a", Action.TOKEN),
        ("/zap.php?file=report.pdf&nonce=9f8e7d6c5b4a", Action.TOKEN),
        ("/doku.php?id=start&do=edit", Action.PARAMETER),
        ("/doku.php?id=start&do[save]=1", Action.PARAMETER),
        ("/index.php?title=Heron&action=rollback&from=Ann", Action.PARAMETER),
        ("/item?id=3&op=frobnicate", Action.PARAMETER),
        ("/item?id=3;action=loeschen", Action.PARAMETER),
        ("/item?id=3&bulk_action=archive", Action.PARAMETER),
        ("/item?id=3&action=list_delete", Action.PARAMETER),
        ("/report.pdf?action=delete", Action.PARAMETER),
        ("/posting.php?mode=delete&p=3", Action.PARAMETER),
        ("/shop/?add-to-cart=5", Action.PARAMETER),
        ("/issue7?@action=retire", Action.PARAMETER),
        ("/issue7?:action=retire", Action.PARAMETER),
        ("/?logout", Action.PARAMETER),
        ("/blog/wp-admin/", Action.ADMIN),
        ("/wiki/Delete", None),
        ("/index.php?title=Delete", None),
        ("/search?q=delete", None),
        ("/index.php?action=view&id=3", None),
        ("/index.php?action=showthread&id=3", None),
        ("/index.php?task=article.view&id=3", None),
        ("/gallery?mode=grid", None),
        ("/list?transaction=7&redaction=x", None),
        ("/prices?token=ETH", None),
        ("/list?pageToken=9f8e7d6c5b4a", None),
        ("/files/report.pdf?token=9f8e7d6c5b4a", None),
        ("/download/7?token=9f8e7d6c5b4a", None),
        ("/download.php?id=7&_wpnonce=9f8e7d6c5b", None),
        ("/index.php?action=download&id=7&token=9f8e7d6c5b4a", None),
        ("/get?name=report.pdf&token=9f8e7d6c5b4a", None),
        ("/o/7?X-Amz-Security-Token=9f8e7d6c5b4a&X-Amz-Expires=60&X-Amz-Signature=ab12", None),
    ],
)
def test_a_url_acts_by_its_token_its_command_or_its_area(address, evidence):
    assert acts(SITE + address) == evidence


def test_a_known_download_may_be_signed_but_gives_no_command():
    assert acts(f"{SITE}/x/7?token=9f8e7d6c5b4a", is_download=True) is None
    assert acts(f"{SITE}/x/7?do=wipe", is_download=True) == Action.PARAMETER


@pytest.mark.parametrize(
    ("address", "anonymous", "logged_in"),
    [
        ("/posts/7/delete", Action.PATH, Action.PATH),
        ("/Items/Delete/7", Action.PATH, Action.PATH),
        ("/remove.php?item_id=7", Action.PATH, Action.PATH),
        ("/blog/posts/7/publish", None, Action.PATH),
        ("/admin/users", Action.ADMIN, Action.ADMIN),
        ("/app/admin/users", None, Action.ADMIN),
        ("/accounts/logout/", None, Action.PATH),
        ("/account/delete", None, Action.PATH),
        ("/logout.html", None, Action.PATH),
        ("/users/7/ban", Action.PATH, Action.PATH),
        ("/delete_entry.php?id=7", Action.PATH, Action.PATH),
        ("/removeUser.do?uid=7", Action.PATH, Action.PATH),
        ("/wiki/Edit.jsp?page=Heron", Action.PATH, Action.PATH),
        ("/tiki-editpage.php?page=Heron", Action.PATH, Action.PATH),
        ("/docs/delete?lang=de", None, None),
        ("/ci_edit?r=9f8e", None, Action.PATH),
        ("/cart/kettle/remove", None, Action.PATH),
        ("/wiki/Heron/edit", None, Action.PATH),
        ("/forum/admincp/", Action.ADMIN, Action.ADMIN),
        ("/docs/phpmyadmin/install/", None, None),
        ("/wiki/Keys/Delete", None, None),
        ("/docs/api/remove", None, None),
        ("/how-to-delete?id=7", None, None),
        ("/credit?id=7", None, None),
        ("/subscribe", None, None),
        ("/watch/7", None, None),
        ("/wiki/Delete", None, None),
        ("/docs/auth/logout", None, None),
        ("/docs/admin/backups/", None, None),
        ("/admin/backups.html", None, None),
        ("/author/admin/", None, None),
        ("/administration/", None, None),
        ("/sql-delete.html", None, None),
        ("/2023/05/reset/", None, None),
    ],
)
def test_a_path_acts_unless_it_names_a_text(address, anonymous, logged_in):
    assert [path_acts(SITE + address, logged_in=state) for state in (False, True)] == [anonymous, logged_in]
