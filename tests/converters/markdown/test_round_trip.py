"""Generated documents come back, text and structure alike, from an independent CommonMark parser."""

import os
import random
import re

import lxml.html
import pytest
from markdown_it import MarkdownIt
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.footnote import footnote_plugin

from archiver.converters.document import Rows, element
from archiver.converters.markdown import write
from archiver.model import marks

SEEDS = int(os.environ.get("PROPERTY_SEEDS", "300"))
VIEWER = MarkdownIt("commonmark", {"maxNesting": 100}).enable(["table", "strikethrough"])
VIEWER.use(footnote_plugin, inline=False).use(dollarmath_plugin, allow_space=False, allow_digits=False)
AWKWARD = [
    *"*_`~[]()<>&\\|#!$^:=+-.\"'{}",
    *[" "] * 12,
    *["a", "word", "max_age", "7", "日本語", "é", "。", "「", "€", "😀", "\xa0", "\n", "\t"] * 2,
    *["**", "__", "~~", "```", "~~~", "---", "===", "1.", "2) ", "- ", "* ", "# ", "> ", "| --- |", ":-"],
    *["<b>", "</p>", "<!--", "<a@b.c>", "&amp;", "&#35;", "[^1]", "[x]: y", "](u)", "![", "[!NOTE]", "    "],
]
STYLES = ("em", "strong", "del", "code", "sup", "sub", "a")
CONTAINERS = ("aside", "ul", "ol", "li", "blockquote", "table", "tr", "td", "th", "h1", "h2", "h3")


class Generator:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.ids = 0

    def text(self):
        return "".join(self.random.choices(AWKWARD, k=self.random.choice([0, 1, 1, 2, 3, 6])))

    def make(self, tag, *content, **attributes):
        if self.random.random() < 0.15:
            self.ids += 1
            attributes["id"] = f"id{self.ids}"
        return element(tag, *content, **attributes)

    def inline(self, depth=0, tags=(*STYLES, "em", "strong", "span", "br", "img", "note")):
        content = [self.text()]
        for tag in self.random.choices(tags, k=self.random.randrange(4 - depth)):
            inner = [other for other in tags if other != tag or tag in ("em", "span", "code")]
            if tag == "code":
                inner = ["a", "span"] if "a" in tags else ["span"]
            if tag == "img":
                content.append(self.make(tag, src="i.png", alt=self.text()))
            elif tag == "note":
                content.append(self.make("sup", data_note="key"))
            elif tag == "br":
                content.append(self.make(tag))
            else:
                link = {"href": self.random.choice(["u", "v(1)", "w)"])} if tag == "a" else {}
                content.append(self.make(tag, *self.inline(depth + 1, inner), **link))
            content.append(self.random.choice(["", self.text()]))
        return content

    def filled(self):
        content = self.inline(1)
        content.insert(self.random.randrange(len(content) + 1), "x")
        return content

    def blocks(self, depth=0):
        return [self.block(depth) for _ in range(self.random.randint(1, 3))]

    def document(self):
        note = self.make("aside", *self.mixed(2), data_note="key")
        return element("div", *self.blocks(), element("p", element("sup", data_note="key")), note)

    def block(self, depth):
        leaves = ["p", "p", "h2", "pre", "hr"]
        tag = self.random.choice(leaves + (["ul", "ol", "blockquote", "div", "table"] if depth < 3 else []))
        if tag == "p":
            return self.make(tag, *self.inline(), *(["x"] if depth else []))
        if tag == "h2":
            return self.make(tag, *self.filled())
        if tag == "pre":
            return self.make(tag, f"{self.text()}x\n{self.text()}\n{self.text()}x{self.text()}")
        if tag in ("ul", "ol"):
            items = [self.make("li", *self.mixed(depth)) for _ in range(self.random.randint(1, 3))]
            return self.make(tag, *items, **({"start": self.random.choice("1119")} if tag == "ol" else {}))
        if tag == "table":
            return self.table(depth)
        return self.make(tag, *([] if tag == "hr" else self.mixed(depth)))

    def mixed(self, depth):
        kind = self.random.randrange(3)
        return (self.filled() if kind < 2 else []) + (self.blocks(depth + 1) if kind else [])

    def table(self, depth):
        width = self.random.randint(1, 2)
        rows = [
            self.make("tr", *(self.make(tag, *self.filled()) for _ in range(width))) for tag in ("th", "td")
        ]
        if self.random.random() < 0.3:
            rows[1][0].extend([element("pre", "x"), *self.blocks(depth + 2)])
        return self.make("table", *rows)


def shown(node, styles=frozenset()):
    """What a reader sees: structure, each character with its styles, and where words part."""
    tag = "del" if node.tag == "s" else node.tag
    if tag == "pre":
        return [("pre", re.sub(r"\A\s*\n|\n\s*\Z", "", "".join(node.itertext())))]
    if tag == "img":
        return [("img", styles)]
    if node.get("class") in ("footnotes-sep", "footnote-backref"):
        return []
    if node.get("class") == "footnotes":
        note = node.find("ol/li")
        note.tag = "aside"
        return shown(note)
    if tag == "sup" and (node.get("data-note") or node.get("class") == "footnote-ref"):
        return [("note", frozenset())]
    if tag == "hr" or "math" in node.get("class", ""):
        return [(tag,)]
    if tag == "a" and node.get("href"):
        styles |= {node.get("href").replace("%29", ")")}
    elif tag in STYLES and tag != "a":
        styles |= {tag}
    if "code" in styles:
        styles -= {"em", "strong"}  # which the writer gives up where it would cut code apart
    seen = characters(node.text, styles)
    for child in node:
        seen += shown(child, styles) + characters(child.tail, styles)
    if tag in CONTAINERS:
        return [("start", tag, node.get("start", "1")), *seen, ("end", tag)]
    return [" ", *seen, " "] if tag in ("p", "div", "br") else seen


def characters(text, styles):
    return [" " if character.isspace() else (character, styles) for character in text or ""]


def squeezed(seen):
    """Space counts only between two pieces of text."""
    kept, spaced = [], False
    for item in seen:
        if item != " ":
            in_text = kept and all(isinstance(each[-1], frozenset) for each in (kept[-1], item))
            kept += [" ", item] if spaced and in_text else [item]
        spaced = item == " "
    return kept


def viewed(markdown):
    return lxml.html.fragment_fromstring(VIEWER.render(markdown), create_parent="div")


@pytest.mark.parametrize("anchors_written", [True, False])
def test_a_generated_document_is_shown_as_it_was_built(anchors_written):
    for seed in range(SEEDS):
        source, anchors = Generator(seed).document(), {}
        marked = "".join(write(list(source), anchors))
        markdown = marks.resolve(marked, lambda _, target: target, anchors if anchors_written else ())
        page = viewed(markdown)
        assert squeezed(shown(page)) == squeezed(shown(source)), (seed, markdown)
        assert re.search(r"[^\n]\n\Z", markdown), seed
        if anchors_written:
            ids = set(source.xpath("//@id"))
            assert ids <= set(anchors), seed
            assert sorted(page.xpath("//a[not(@href)]/@id")) == sorted(
                name for name in ids if not anchors[name]
            ), seed


def test_generated_rows_are_shown_cell_for_cell():
    for seed in range(SEEDS):
        generator = Generator(seed)
        rows = [["x", generator.text(), generator.text()] for _ in range(3)]
        page = viewed("".join(write([Rows(rows, 3)], {})))
        for line_break in page.iter("br"):
            line_break.tail = " " + (line_break.tail or "")
        cells = [[cell.text_content().split() for cell in row] for row in page.iter("tr")]
        assert cells == [[cell.split() for cell in row] for row in rows], seed
