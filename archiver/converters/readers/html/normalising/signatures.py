"""API signatures as one piece of code each, so that grep finds them."""

from collections import Counter

from archiver.converters.document import Element, element
from archiver.converters.readers.html import markup
from archiver.converters.readers.html.editing import (
    anchors_in,
    become,
    classes_of,
    discard,
    has,
    put_before,
    text_of,
    words_of,
)
from archiver.converters.readers.html.index import Index


def normalise_signatures(page: Index, body: Element) -> None:
    for term in page.select(markup.SIGNATURES):
        labels = (span for span in term.iter("span") if "viewcode-link" in span.get("class", ""))
        links = [link for label in labels for link in label.iterancestors("a")]
        after = [element("a", words_of(link), href=link.get("href", "")) for link in links]
        discard(links)
        code = element("code", _one_line(term))
        become(term, str(term.tag), *anchors_in(term), code, *(" " * bool(after)), *after[:1])
    if signatures := page.select(markup.LINKED_SIGNATURES):
        uses = Counter(link.get("href", "") for link in body.iter("a"))
        for signature in signatures:
            _linked_signature(signature, uses)
    for block in page.select(markup.SIGNATURE_BLOCKS):
        if not has(block, "pre"):
            put_before(block, anchors_in(block))
            become(block, "pre", _one_line(block))


def _linked_signature(signature: Element, uses: Counter[str]) -> None:
    """Code cannot hold links, so one to another page follows it if the page has it nowhere else."""
    kept: list[str | Element] = []
    for link in signature.iter("a"):
        uses[href := link.get("href", "")] -= 1
        if not uses[href] and href.partition("#")[0] and "//" not in href and words_of(link):
            kept += (", " if kept else "", element("a", words_of(link), href=href))
    anchors = anchors_in(signature)
    if signature.tag == "div" and has(signature, "br"):
        for line_break in signature.iter("br"):
            line_break.text = "\n"
        become(signature, "div", *anchors, element("pre", text_of(signature).replace("\xa0", " ")))
    else:
        become(signature, str(signature.tag), *anchors, element("code", _one_line(signature)))
    if kept:
        signature.addnext(element("p", "(", *kept, ")"))


def _one_line(signature: Element) -> str:
    for part in signature.iterdescendants("br", "td", "div", "dd"):
        part.text = f" {part.text or ''}"
    for span in signature.iterdescendants("span") if signature.tag != "dt" else ():
        if "mlabel" in classes_of(span):
            span.text = f" {span.text or ''}"
    return words_of(signature)
