"""Removing from the catalogue what the site no longer has. The history can bring it back."""

from archiver.model.crawl import RunState
from archiver.model.page import IMAGE_TYPES
from archiver.model.url_parameters import differ_in_cache_busters
from archiver.store.archive import Archive

_UNREACHED = f"type IN {tuple(IMAGE_TYPES)} AND file != '' AND depth AND run != ? AND starts IN ('', ?)"


def prune(archive: Archive, images_of: RunState | None) -> int:
    """Remove gone pages, and a run's images that no page shows any more. Returns the number of files."""
    catalog, pruned = archive.catalog, 0
    for page in catalog.where("gone"):
        catalog.remove_file(page)
        pruned += 1
    catalog.resolve_aliases()
    for page in catalog.where(_UNREACHED, images_of.number, images_of.starts) if images_of else ():
        if not archive.references.is_linked(page.key):
            catalog.remove(page)
            pruned += 1
    for page in catalog.where("file = '' AND alias_of NOT IN (SELECT key FROM pages WHERE file != '')"):
        catalog.remove(page)
    archive.blobs.forget_superseded()
    return pruned


def remove_outdated_aliases(archive: Archive, run: int) -> None:
    """Those with a cache-buster that the site no longer uses."""
    for page in archive.catalog.where("file = '' AND leads_to != '' AND run != ?", run):
        if differ_in_cache_busters(page.key, page.leads_to) and not archive.references.is_linked(page.key):
            archive.catalog.remove(page)
