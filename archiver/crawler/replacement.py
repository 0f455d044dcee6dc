"""Whether new content is fit to be saved, or to replace a saved copy."""

import hashlib

from archiver.crawler import error_pages as impostors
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


def is_bare_error_page(blobs: Blobs, url: str, version: Version, outline: Outline) -> bool:
    is_suspect = version.type == "html" and impostors.has_stock_error_title(outline.metadata.title, url)
    return is_suspect and impostors.is_bare(blobs.opening(version.draft))


def is_error_page(blobs: Blobs, page: StoredPage, version: Version, outline: Outline) -> bool:
    """Whether the new content, beside the saved page, looks like a notice of failure."""
    if version.type not in ("html", "txt") or not version.draft:
        return False
    before = blobs.opening(page.version.draft) if page.version else ""
    after = blobs.opening(version.draft)
    if before.strip() and not after.strip():
        return True
    return impostors.has_become_notice(f"{page.title}\n{before}", f"{outline.metadata.title}\n{after}")


def objection(
    blobs: Blobs, page: StoredPage, version: Version, outline: Outline, unloaded: str
) -> tuple[str, str] | None:
    """The kind and cause of what makes the new content worse than the copy, if anything does.

    `unloaded` says what the browser could not load for it.
    """
    if unloaded:
        return "partial", unloaded
    if version.original == page.sha256 and not version.failure:
        return None
    if version.failure and not page.file.startswith(ASSET_FOLDER):
        return version.failure[0], version.failure[1]
    if version.original == _NOTHING != page.sha256:
        return "http", "the reply is empty"
    if version.type == "html" and page.type != "html":
        return "http", f"a web page now stands in place of the {page.type} file"
    if is_error_page(blobs, page, version, outline):
        return "http", "the reply is an error page"
    return None
