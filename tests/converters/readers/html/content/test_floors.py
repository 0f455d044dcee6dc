"""Floors for the classifier, on pages of our own making that it was not trained on."""

import re
from collections import Counter
from statistics import mean

import pytest

from archiver.converters.readers.html.content.boxes import split_boxes
from archiver.converters.readers.html.content.classifier import load_classifier
from archiver.converters.readers.html.content.inputs import ClassifierInput
from archiver.converters.readers.html.content.terms import read_head
from archiver.converters.readers.html.parsing import parse
from tests.support.web_pages import SENTENCES, all_words, framed, links, paragraph, pruned, words_in


def several(count, markup):
    return "".join(markup.format(n=n, p=paragraph(n), s=SENTENCES[n % 4]) for n in range(count))


CONTENTS = {
    "article": several(4, "<h2>Week {n}</h2>{p}{p}"),
    "brief": several(2, "{p}"),
    "manual": several(3, "<h2>Step {n}</h2><p>{s}</p><pre>count --bank {n}</pre><ul><li>Nests<li>Eggs</ul>"),
    "thread": several(8, "<div class=message><div class=user>birder{n}</div><div class=text>{p}</div></div>"),
    "product": "<div class=price>$40</div><div class=description>" + several(3, "<p>{s}</p>") + "</div>",
    "service": several(6, "<section class=feature><h3>Survey {n}</h3><div class=text>{s}</div></section>"),
    "listing": several(10, "<div class=card><h2><a href=/{n}>Report {n}</a></h2><p>{s}</p></div>"),
}


def magazine(content):
    teasers = several(5, "<div class=teaser><a href=/{n}>What the wardens saw on day {n}</a></div>")
    return f"""<title>Counting herons - The Wader</title>
    <header class=masthead><nav>{links("News", "Opinion", "Science", "Travel", "Subscribe")}</nav></header>
    <div class=page><article>{content}</article>
    <div class=share>{links("Share", "Email", "Print")}</div>
    <aside class=rail><h2>Most read</h2>{teasers}</aside>
    <div class=newsletter><p>Get our best stories in your inbox every week. You can leave at any time.</p>
    <form><input name=email><button>Sign up</button></form></div></div>
    <footer><p>The Wader is published by a charity, and it relies on gifts from readers like you.</p>
    {links("Jobs", "Advertise", "Privacy", "Contact us")}</footer>"""


def unnamed(content):
    """Class names that say nothing, as CSS-in-JS writes them."""
    return re.sub(r'class="([\w -]+)"', lambda name: f'class="c{sum(name[1].encode())}"', framed(content))


def classified(page):
    """The classifier's own choice, before any rule adds to it."""
    root = parse(page.encode(), "text/html; charset=utf-8")
    boxes = split_boxes(root.find("body"))
    kept = load_classifier().choose(ClassifierInput(boxes, read_head(root)))
    return [word for box in boxes if kept[box.index] for word in box.text.split()]


@pytest.mark.parametrize(
    ("extract", "least_precision", "least_recall"),
    [(classified, 0.97, 0.96), (lambda page: words_in(pruned(page)), 0.93, 0.99)],
    ids=["classifier", "with rules"],
)
def test_precision_and_recall_stay_above_their_floors(extract, least_precision, least_recall):
    precisions, recalls = [], []
    for frame in (framed, magazine, unnamed):
        for text in CONTENTS.values():
            content = f"<h1>Counting herons</h1><div>{text}</div>"
            found, wanted = Counter(extract(frame(content))), Counter(all_words(content))
            precisions.append((found & wanted).total() / found.total())
            recalls.append((found & wanted).total() / wanted.total())
    assert mean(precisions) >= least_precision
    assert mean(recalls) >= least_recall
