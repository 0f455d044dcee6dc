"""A document inside another, such as a PDF's attachment or a part that Word merges in."""

from collections.abc import Iterator

from archiver.converters.document import HEADINGS, Block, Document, Element


def embedded_blocks(inner: Document, outer: Document, key: str, levels_down: int = 0) -> Iterator[Block]:
    """The inner document's blocks, with `key` before each id and note. Its images go to the outer one."""
    for block in inner.blocks:
        for node in block.iter("*") if isinstance(block, Element) else ():
            for name in ("id", "data-note"):
                if value := node.get(name):
                    node.set(name, f"{key}-{value}")
            if (href := node.get("href", "")).startswith("#"):
                node.set("href", f"#{key}-{href[1:]}")
            if node.tag in HEADINGS:
                node.tag = HEADINGS[min(HEADINGS.index(node.tag) + levels_down, len(HEADINGS) - 1)]
        yield block
    outer.assets |= inner.assets
