"""The choice of a page's main content, where no known generator made the page."""

from lxml import etree

from archiver.converters.document import Element


def keep_main(root: Element) -> None:
    """Prune a parsed page, in place, to its main content."""
    etree.strip_elements(root, "nav", with_tail=False)
