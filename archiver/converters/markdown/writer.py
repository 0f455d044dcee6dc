"""A document's blocks, written one after another."""

from collections.abc import Iterable, Iterator

from lxml import etree
from markdownify import MarkdownConverter

from archiver import marks
from archiver.converters.document import Block, Rows, Verbatim, element


def write(blocks: Iterable[Block], anchors: dict[str, str]) -> Iterator[str]:
    converter = MarkdownConverter(
        heading_style="atx",
        bullets="-",
        sub_symbol="<sub>",
        sup_symbol="<sup>",
        escape_underscores=False,
        autolinks=False,
        code_language_callback=lambda pre: pre.get("data-language"),
    )
    gap = ""
    for block in blocks:
        if isinstance(block, Verbatim):
            continue
        if isinstance(block, Rows):
            rows = enumerate(block.rows)
            block = element(
                "table", *(element("tr", *(element("td" if n else "th", c) for c in row)) for n, row in rows)
            )
        html = etree.tostring(block, encoding="unicode", method="html", with_tail=False)
        if text := converter.convert(html).strip("\n"):
            yield f"{gap}{text.replace(marks.TARGET_END, '')}\n"
            gap = "\n"
