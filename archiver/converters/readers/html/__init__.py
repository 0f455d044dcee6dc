"""Web pages: the browser's tree, cut down to its content and normalised to a Document's blocks."""

from lxml import etree

from archiver.converters.document import Document, Source
from archiver.converters.readers.html.links import Resolver, find_links
from archiver.converters.readers.html.parsing import parse
from archiver.page import Metadata


def read(source: Source) -> Document:
    root = parse(source.body.read(), source.content_type, source.url)
    resolver = Resolver(root, source.url)
    document = Document(links=find_links(root, resolver), metadata=Metadata(root.findtext(".//title") or ""))
    etree.strip_elements(root, "head", "script", "style", "svg", "template", with_tail=False)
    for tag, name in (("a", "href"), ("img", "src")):
        for element in root.iter(tag):
            element.set(name, resolver.target(element.get(name, "")))
    etree.strip_tags(root, "body", "thead", "tbody", "tfoot")
    root.tag = "div"
    document.blocks = [root]
    return document
