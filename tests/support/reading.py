"""The web reader, as a command on loopback or as an application in this process."""

import json
import subprocess
from contextlib import contextmanager

from lxml import html

from archiver.web.app import create_app
from tests.support.crawling import COMMAND


@contextmanager
def serving(*arguments, **options):
    """Runs `archiver serve`, and gives its process with the `address` that it printed."""
    command = [*COMMAND, "serve", *map(str, arguments)]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(command, **pipes, **options) as process:
        try:
            process.address = process.stdout.readline().strip()
            yield process
        finally:
            process.terminate()


class Visitor:
    def __init__(self, *archives):
        self.get = create_app(list(map(str, archives))).test_client().get

    def open(self, path, status=200):
        """The page's tree, with its links made absolute."""
        response = self.get(path, follow_redirects=True)
        assert response.status_code == status
        tree = html.fromstring(response.text)
        tree.make_links_absolute(response.request.url)
        return tree

    def follow(self, tree, label):
        return self.open(link(tree, label))


def link(tree, label):
    return next(each.get("href") for each in tree.iter("a") if text(each) == label)


def text(element):
    return " ".join(element.text_content().split())


def texts(tree, selector):
    return list(map(text, tree.cssselect(selector)))


def file_of(name):
    return f"{name}-{0:012}.md"


def write_clone(root, pages, type="html"):
    """An archive without state, from each page's name and Markdown."""
    root.mkdir()
    with (root / "index.jsonl").open("w") as index:
        for name, markdown in pages.items():
            (root / file_of(name)).write_text(markdown, "utf-8")
            row = {"url": f"https://example.com/{name}", "file": file_of(name), "type": type, "title": name}
            rest = {"depth": 0, "sha256": "", "fetched_at": "2024-03-15", "aliases": [], "gone": False}
            print(json.dumps(row | rest), file=index)
    return root
