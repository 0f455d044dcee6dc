"""Putting the catalogue and the files back as a run left them."""

from archiver.model import urls
from archiver.model.errors import ArchiverError
from archiver.model.saved import StoredPage
from archiver.store import contents, names
from archiver.store.archive import Archive
from archiver.store.blobs import DamagedBlobError


def restore(archive: Archive, number: int, page: str = "") -> None:
    """`page` is a URL or a file's name; without it, the whole archive is restored."""
    archive.abandon_run()
    try:
        if page:
            _restore_page(archive, number, page)
        else:
            _restore_all(archive, number)
        has_contents = archive.history.knows_files_after(number) and archive.files.has_content(contents.NAME)
        archive.publish(keeps_order=has_contents and not page)
    except DamagedBlobError:
        archive.repair()
        raise ArchiverError(
            f"a stored copy that run {number} needs was damaged: run this again for the rest"
        ) from None
    archive.read_links_of_files()


def _restore_all(archive: Archive, number: int) -> None:
    catalog = archive.catalog
    for page in catalog.saved():  # an edit is undone too, and no other file is linked anew
        catalog.restore_file(page.file, page.written, page.url, page.written)
    for key, row in archive.history.rows_after(number):
        catalog.restore(key, row)
    for file, sha256 in archive.history.files_after(number).items():
        catalog.restore_file(file, sha256)


def _restore_page(archive: Archive, number: int, name: str) -> None:
    """The page's images come back with it, if they have been pruned."""
    catalog, history = archive.catalog, archive.history
    key, row = _row_after_run(archive, number, name)
    catalog.restore(key, row)
    if not row:
        return
    for file, sha256 in history.files_after(number).items():
        if file in row.assets:
            catalog.restore_file(file, sha256)
    shown = archive.blobs.info(row.revision.draft).images if row.revision else []
    if pruned := {urls.key(url) for url in shown if urls.is_web(url) and not catalog.applied(urls.key(url))}:
        for image, image_row in history.rows_after(number):
            if image in pruned:
                catalog.restore(image, image_row)


def _row_after_run(archive: Archive, number: int, name: str) -> tuple[str, StoredPage | None]:
    """The page's key, and its row as the run left it, if it had one."""
    key, file = urls.key(name) if urls.is_web(name) else "", names.as_typed(name)
    present = archive.catalog.find(name)
    found: tuple[str, StoredPage | None] | None = (present.key, present) if present else None
    for changed, row in archive.history.rows_after(number):
        if row and row.file and (changed == key or row.file == file):
            return changed, row
        if present and changed == present.key:
            found = changed, row
    if not found:
        raise ArchiverError(f"the archive has no page {name}, and had none after run {number}")
    return found
