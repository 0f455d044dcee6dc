"""Labelled pages: a folder with `html/NAME` and `truth.json`, which maps each NAME to its labels."""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np

from archiver.converters.document import Element, Source, element
from archiver.converters.readers.html.choice import narrow, recognise_layout
from archiver.converters.readers.html.comments import CommentSection, tidy_comments
from archiver.converters.readers.html.content.boxes import HtmlBox, split_boxes
from archiver.converters.readers.html.content.inputs import ClassifierInput
from archiver.converters.readers.html.content.terms import read_head
from archiver.converters.readers.html.content.tree import Array
from archiver.converters.readers.html.loading import load_page
from archiver.converters.readers.html.parsing import body_of
from archiver.converters.readers.html.platform import detect_platform
from archiver.model.blob import Blob
from tools.train_content.labels import content_shares, words


@dataclass
class LabelledPage:
    name: str
    site: str
    kind: str  # article, forum, product...
    content: Counter[str]  # the words of the labelled main content
    boxes: list[HtmlBox]
    inputs: ClassifierInput
    shares: Array  # for each block, the share of it that is content
    by_layout: list[str] | None  # the texts that are kept, if a known layout or platform chooses
    comments: list[str]  # the texts that are kept as well without `--no-comments`


def read_corpus(folder: Path) -> Iterator[LabelledPage]:
    """The pages that have text, as `--no-comments` leaves them: the labels have no readers' comments."""
    for name, truth in json.loads((folder / "truth.json").read_text("utf-8")).items():
        source = Source(Blob(folder / "html" / name))
        page = load_page(source)
        by_layout = None
        narrowed = narrow(page, body_of(page.root), detect_platform(page), recognise_layout(page))
        comments = [text for section, children in narrowed.comments for text in _texts(section, children)]
        if narrowed.has_layout:
            by_layout = [box.text for box in split_boxes(body_of(page.root))]
            page = load_page(source)  # the whole page is still worth training on
        boxes = split_boxes(body_of(page.root))
        if texts := [box.text for box in boxes if box.text]:
            content = truth["main_content"] or ""
            shares = np.array(content_shares(texts, content))
            site, inputs = _site(truth["url"]), ClassifierInput(boxes, read_head(page.root))
            yield LabelledPage(
                name, site, truth["kind"], Counter(words(content)), boxes, inputs, shares, by_layout, comments
            )


def _texts(section: CommentSection, children: list[Element]) -> list[str]:
    whole = element("div", *children)
    tidy_comments(section._replace(element=whole))
    return [box.text for box in split_boxes(whole)]


def _site(url: str) -> str:
    """The name that a host shares with its subdomains and its editions in other countries."""
    labels = (urlsplit(url).hostname or url).split(".")
    has_long_suffix = len(labels) > 2 and len(labels[-2]) <= 3 and len(labels[-1]) == 2  # co.uk
    return labels[-3 if has_long_suffix else -min(2, len(labels))]
