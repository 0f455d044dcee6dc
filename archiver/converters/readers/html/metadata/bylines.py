"""The author and date that a page shows beside its headline, or marks up as microdata."""

import re
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import chain, islice, takewhile
from typing import NamedTuple

from archiver.converters.document import Element
from archiver.converters.readers.html.editing import is_in, text_of
from archiver.converters.readers.html.metadata.dates import before_date
from archiver.converters.readers.html.metadata.names import BY, CJK_BY
from archiver.converters.readers.html.metadata.text import shown_text

_AUTHOR = re.compile(r"author(?!i[tz])|byline|by-line|user-?name|(?<![a-z])(?:writer|creator)\b")
_NOT_AUTHOR = re.compile("avatar|image|photo|bio|desc|role|job|position|date|label|social|prefix")
_DATE = re.compile(
    r"(?<![a-z])(?:date|updated|time\b)|publish|pubdate|posted|byline|revdate|(?:post|entry).?(?:date|meta)"
)
_ELSEWHERE = re.compile(
    r"(?<!\S)(?:(?:site-|page-)?footer|sidebar|comments(?:-area)?|side)(?!\S)|related|testimonial|(?<!p)reviews"
    r"|(?:latest|recent)[-_]?(?:comments|posts|entries)|widget-area"
)
_BY = re.compile(
    rf"(?:^|[|•·,–—\d] |^(?:Posted|Published) .{{0,25}} )(?i:{BY}|(?:authors?|autor(?:in)?):)"
    rf"(?::? (?=[A-ZÀ-Þ])|:?$)|(?<!\S){CJK_BY}"
)
_BARE_BYLINE = re.compile(rf"(?i:{BY})(?: [A-ZÀ-Þ][\w.'’-]*){{2,4}}")
_DATED = re.compile(
    r"(?:first |originally |last )?(?:published|posted|updated|(?:release )?date)\b"
    r"|(?:veröffentlicht|aktualisiert|datum|publié|publicado|pubblicato)\b|公開|投稿日|更新|发布",
    re.IGNORECASE,
)
# Other words before a date, as in "Sale ends", make it that of something else.
_NO_SUBJECT = re.compile(
    r"(?:^|[|•·,/–—-])[\W\d]*(?:on|am|le|[ap]m|\w+(?:day|tag)|mittwoch)?\W*$", re.IGNORECASE
)
_BUILD_STAMP = re.compile(r"generated|built|copyright|©|last (?:modified|updated|changed).*\d:\d\d", re.I)
_YEAR = re.compile(r"(?:19|20)\d\d")
_WORK = re.compile("Article|Posting|Recipe|Question|CreativeWork")
_UNREAD = frozenset("script style svg nav select pre code figcaption button template label del ins".split())
_BODY_TAGS = frozenset({"th", "h2", "h3", "dl"})
_SUBHEADINGS = frozenset({"h2", "h3", "h4"})
_LINE = 100  # characters; a longer text is prose
_BARE_DATE = 32  # characters


class _Line(NamedTuple):
    element: Element
    labels: str  # its class and the like
    text: str  # up to its first child
    is_opening: bool  # the body text has not begun


class Byline:
    """The text around a headline. More of it is read in a publication: a page with Open Graph or JSON-LD."""

    def __init__(self, headline: Element | None, is_publication: bool) -> None:
        self._headline = headline
        self._is_publication = is_publication
        self._reach, self._paragraphs = (300, 3) if is_publication else (60, 1)

    def authors(self) -> Iterator[list[str]]:
        for element, labels, text, is_opening in self._lines:
            if labels and _is_author(labels):
                yield _names_in(element)
            elif is_opening and 0 < len(text) < _LINE and (by := _BY.search(text)):
                yield [text[by.end() :] or _text_after(element)]
        for element in self._microdata("author"):
            yield _names_in(element)

    def dates(self) -> Iterator[str]:
        for element in self._microdata("datePublished"):
            yield element.get("datetime") or _value(element)
        for element, labels, text, is_opening in self._lines:
            if element.tag == "time" and (is_opening or _DATE.search(labels)):
                yield element.get("datetime", "")
                yield shown_text(element)
            elif _states_a_date(text, labels, is_opening):
                yield text
            elif is_opening and _states_a_date(tail := _tidy(element.tail), "", is_opening):
                yield tail

    @cached_property
    def _lines(self) -> list[_Line]:
        """The elements around the headline, up to where the headline of another page is listed."""
        if self._headline is None:
            return []
        lines = [_Line(self._headline, "", _tidy(self._headline.tail), True)]
        paragraphs = 0
        for element in islice(_following(self._headline), self._reach):
            tag, text = element.tag, _tidy(element.text)
            if tag in _SUBHEADINGS and _leads_elsewhere(element) and not _is_author(_labels(element)):
                break
            paragraphs += self._is_body_text(element, text)
            may_be_foot = text and (paragraphs or not self._is_publication)
            if paragraphs > self._paragraphs or (may_be_foot and _BUILD_STAMP.search(text, 0, _LINE)):
                break
            is_opening = paragraphs < self._paragraphs or _is_dated_byline(text)
            lines.append(_Line(element, _labels(element), text, is_opening))
            if tag == "br" and is_opening:
                lines.append(_Line(element, "", _tidy(element.tail), is_opening))
        above = takewhile(_is_brief, islice(_preceding(self._headline), 30))
        return lines + [_Line(element, _labels(element), _tidy(element.text), True) for element in above]

    def _is_body_text(self, element: Element, text: str) -> bool:
        if element.tag == "p" and not self._is_publication:
            text = text_of(element).strip()
        if self._is_publication or len(text) > _LINE:
            return len(text) > _LINE
        is_sentence = element.tag == "p" and text.endswith(".") and not _YEAR.search(text)
        is_sentence = is_sentence and not _BARE_BYLINE.fullmatch(text)
        return is_sentence or element.tag in _BODY_TAGS

    def _microdata(self, name: str) -> Iterator[Element]:
        """A property of the work that the headline belongs to, and not of a comment on it."""
        ancestors = () if self._headline is None else self._headline.iterancestors()
        work = next((ancestor for ancestor in ancestors if _WORK.search(ancestor.get("itemtype", ""))), None)
        for element in () if work is None else work.iterfind(".//*[@itemprop]"):
            owners = (owner for owner in element.iterancestors() if owner.get("itemtype"))
            if name in element.get("itemprop", "").split() and next(owners) is work:
                yield element


def _states_a_date(text: str, labels: str, is_opening: bool) -> bool:
    if len(text) > _LINE or not _YEAR.search(text) or _BUILD_STAMP.search(text):
        return False
    is_bare = len(text) < _BARE_DATE and not text.startswith("(")  # brackets belong to a sentence
    is_bare = is_bare and bool(_NO_SUBJECT.search(before_date(text)))
    is_labelled = bool(_DATE.search(labels) or _DATED.match(text))
    return is_labelled or (is_opening and (is_bare or bool(_BY.search(text))))


def _is_dated_byline(text: str) -> bool:
    """A name and a date are a byline even below a subtitle or a lead."""
    return len(text) < _LINE and bool(_BY.match(text) and _YEAR.search(text)) and not text.endswith(".")


def _is_brief(element: Element) -> bool:
    return element.tag != "p" or len(shown_text(element)) < _LINE


def _tidy(text: str | None) -> str:
    return " ".join(text.split(maxsplit=_LINE)) if text else ""


def _labels(element: Element) -> str:
    return " ".join([value for key, value in element.items() if key in ("class", "itemprop", "rel")]).lower()


@lru_cache(maxsize=1024)  # a site's pages share their classes
def _is_author(labels: str) -> bool:
    return any(_AUTHOR.search(label) and not _NOT_AUTHOR.search(label) for label in labels.split())


@lru_cache(maxsize=1024)
def _is_elsewhere(place: str) -> bool:
    return bool(_ELSEWHERE.search(place))


def _leads_elsewhere(heading: Element) -> bool:
    links = chain(heading.iter("a"), heading.iterancestors("a"))
    return any(not link.get("href", "#").startswith("#") and shown_text(link) for link in links)


def _names_in(byline: Element) -> list[str]:
    parts = list(islice(byline.iterdescendants(), 60))
    if marked := [
        _value(part) for part in parts if part.get("itemprop") == "name" or part.get("rel") == "author"
    ]:
        return marked
    return [_value(next((part for part in parts if _is_name(part)), byline))]


def _is_name(element: Element) -> bool:
    labels = _labels(element)
    is_profile = element.tag == "a" and not _DATE.search(labels) and element.find(".//time") is None
    return (is_profile or "name" in labels) and len(_value(element)) > 1


def _value(element: Element) -> str:
    return element.get("content") or shown_text(element)


def _text_after(label: Element) -> str:
    """The name that follows a text which only says "By"."""
    return next(filter(None, map(shown_text, islice(chain(label, _following(label)), 8))), "")


def _following(start: Element) -> Iterator[Element]:
    for ancestor in chain([start], start.iterancestors()):
        for sibling in ancestor.itersiblings():
            yield from _readable(sibling)


def _preceding(start: Element) -> Iterator[Element]:
    for ancestor in islice(chain([start], start.iterancestors()), 3):
        parent = ancestor.getparent()
        if (
            parent is None
            or (parent.tag == "body" and ancestor is not start)
            or ancestor.tag in ("main", "article")
        ):
            return
        for sibling in ancestor.itersiblings(preceding=True):
            yield from _readable(sibling)


def _readable(top: Element) -> Iterator[Element]:
    waiting = [top]
    while waiting:
        element = waiting.pop()
        place = element.get("class") or element.get("id")
        if element.tag in _UNREAD or (place and _is_elsewhere(place)):
            continue
        if element.tag != "footer" or is_in(element, "article"):
            yield element
            waiting += element[::-1]
