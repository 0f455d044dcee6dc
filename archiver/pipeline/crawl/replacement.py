"""Whether new content is fit to replace a saved copy."""

import hashlib

from archiver.crawler import impostors
from archiver.store.blobs import Blobs, Outline
from archiver.store.names import ASSET_FOLDER
from archiver.store.pages import StoredPage, Version

_NOTHING = hashlib.sha256().hexdigest()


def has_become_login_form(blobs: Blobs, page: StoredPage, outline: Outline) -> bool:
    if not outline.signals.login_form:
        return False
    if page.version:
        return not blobs.outline(page.version.draft).signals.login_form
    return page.title != outline.metadata.title  # a page from a clone is known by little else


def objection(blobs: Blobs, page: StoredPage, version: Version, outline: Outline) -> tuple[str, str] | None:
    """The kind and cause of what makes the new content worse than the copy, if anything does."""
    if version.failure and not page.file.startswith(ASSET_FOLDER):
        return version.failure[0], version.failure[1]
    if version.original == _NOTHING != page.sha256:
        return "http", "the reply is empty"
    if version.type == "html" and page.type != "html":
        return "http", f"a web page now stands in place of the {page.type} file"
    title = outline.metadata.title
    is_retitled = version.type == "html" and title != page.title
    if is_retitled and impostors.is_error_page(title, page.title, next(blobs.text(version.draft), "")):
        return "http", f"the reply is an error page, {title!r}"
    return None
