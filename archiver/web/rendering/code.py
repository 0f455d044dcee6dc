"""Code blocks, highlighted by Pygments. Their text stays exact."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import groupby

from lxml.etree import SubElement
from lxml.html import HtmlElement
from lxml.html import builder as tags
from pygments.lexer import Lexer
from pygments.lexers import get_all_lexers, get_lexer_by_name
from pygments.token import Token

_MOST_CHARACTERS = 150_000  # of one page; Pygments takes over a microsecond for each
_INFO = re.compile(r"language-(?P<language>[^;\s]+)(?:;ins=\{(?P<added>[\d,-]+)\})?")
_LINE_RANGE = re.compile(r"(\d{1,9})(?:-(\d{1,9}))?")
# What sites call a language, where Pygments knows it by another name.
_LANGUAGES = {
    "cjs": "js",
    "ipython": "python",
    "ipython3": "python",
    "json5": "js",
    "jsonc": "json",
    "mdx": "md",
    "mjs": "js",
    "shellscript": "bash",
    "svelte": "html",
    "yml": "yaml",
}
# Code that opens with a prompt is a session, whose output is no code.
_SESSIONS = {">>> ": (("py", "python", "python3"), "pycon"), "$ ": (("bash", "sh", "shell"), "console")}
# A token has the class of its nearest kind that is listed.
_CLASSES = {
    Token.Comment: "comment",
    Token.Comment.Preproc: "keyword",
    Token.Generic.Deleted: "deleted",
    Token.Generic.Error: "deleted",
    Token.Generic.Heading: "name",
    Token.Generic.Inserted: "inserted",
    Token.Generic.Prompt: "comment",
    Token.Generic.Subheading: "name",
    Token.Keyword: "keyword",
    Token.Keyword.Constant: "constant",
    Token.Name.Attribute: "constant",
    Token.Name.Builtin: "constant",
    Token.Name.Class: "name",
    Token.Name.Decorator: "name",
    Token.Name.Function: "name",
    Token.Name.Tag: "name",
    Token.Name.Variable: "constant",
    Token.Number: "constant",
    Token.Operator.Word: "keyword",
    Token.String: "string",
}


def highlight(root: HtmlElement, classes: dict[HtmlElement, str]) -> None:
    budget = _MOST_CHARACTERS
    for pre in root.findall(".//pre"):
        box = tags.DIV(tags.CLASS("code"), dir="ltr")
        box.tail, pre.tail = pre.tail, None
        pre.addprevious(box)
        box.append(pre)
        pre.set("tabindex", "0")
        code = pre.find("code")
        if code is None or len(code) or not (info := _INFO.match(classes.get(code, ""))):
            continue
        if len(text := code.text or "") <= budget:
            budget -= len(text)
            _fill(code, _tokens(text, _lexer(info["language"].lower(), text)), info["added"] or "")


def _lexer(language: str, text: str) -> Lexer | None:
    name = _LANGUAGES.get(language, language)
    for prompt, (languages, session) in _SESSIONS.items():
        if name in languages and text.startswith(prompt):
            name = session
    return _known_lexer(name) if name in _lexer_names() else None


@cache
def _lexer_names() -> set[str]:
    """For any other name, Pygments would search all installed packages."""
    return {alias for _, aliases, _, _ in get_all_lexers(plugins=False) for alias in aliases}


@cache
def _known_lexer(name: str) -> Lexer:
    return get_lexer_by_name(name, stripnl=False)


@cache
def _class_of(kind: tuple[str, ...]) -> str:
    return _CLASSES.get(kind) or (_class_of(kind[:-1]) if kind else "")  # type: ignore[call-overload]


def _tokens(text: str, lexer: Lexer | None) -> list[tuple[str, str]]:
    """Each class and its text. Some lexers change or drop text, and are then not used."""
    found = groupby(lexer.get_tokens(text) if lexer else (), lambda token: _class_of(token[0]))
    tokens = [(name, "".join(value for _, value in alike)) for name, alike in found]
    return tokens if "".join(value for _, value in tokens) == text else [("", text)]


def _fill(code: HtmlElement, tokens: list[tuple[str, str]], added_lines: str) -> None:
    code.text = None
    for name, text in _with_added_lines(tokens, added_lines) if added_lines else tokens:
        if name:
            SubElement(code, "span", {"class": name}).text = text
        elif (last := next(reversed(code), None)) is not None:
            last.tail = (last.tail or "") + text
        else:
            code.text = (code.text or "") + text


def _with_added_lines(tokens: list[tuple[str, str]], added_lines: str) -> Iterator[tuple[str, str]]:
    ranges = [range(int(first), int(last or first) + 1) for first, last in _LINE_RANGE.findall(added_lines)]
    line = 1
    for name, text in tokens:
        for piece in re.findall(r".+\n?|\n", text):
            yield f"{name} added".strip() if any(line in lines for lines in ranges) else name, piece
            line += piece.endswith("\n")
