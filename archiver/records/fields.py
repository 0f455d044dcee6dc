"""A field: where one value of a record stands on a page, and its type."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from archiver.model import urls
from archiver.model.errors import UsageError
from archiver.records import json_ld, labels, tree, values
from archiver.records.tree import Element, Node

TYPES = ("str", "int", "float", "bool", "date", "url")
_URL_ATTRIBUTES = ("href", "data-src", "src")


@dataclass(frozen=True)
class Field:
    """The keys of a recipe's field. In a dataclass, the annotation gives `type`, `optional` and `many`."""

    css: str = ""
    label: str = ""  # the text beside the value; with `css`, only what it labels is searched
    attr: str = ""
    own: bool = False  # leave out the text of child elements
    line: int = 0  # one line of the text: 1 is the first, -1 the last
    split: str = ""  # what stands between the values of a list; "\n" for lines
    pattern: str = ""  # a regular expression, whose one group is the value
    ask: str = ""  # a question for a language model, in place of all the above
    type: str = "str"
    decimal: str = ""
    format: str = ""  # of a date, as for strptime
    many: bool = False
    optional: bool = False
    json_ld: str = ""  # a path such as Product.offers.price, in place of `css` and `label`

    def check(self) -> None:
        """Raise UsageError if the field can never work."""
        locators = (
            self.json_ld,
            self.css,
            self.label,
            self.attr,
            self.own,
            self.line,
            self.split,
            self.pattern,
        )
        faults = {
            f"type must be one of {', '.join(TYPES)}, not {self.type!r}": self.type not in TYPES,
            "it needs one of css, label, json_ld, attr, pattern and ask": not (self.ask or any(locators)),
            "ask takes the place of css, label, attr and pattern": self.ask and any(locators),
            "json_ld takes the place of css, label and attr": self.json_ld
            and (self.css or self.label or self.attr),
            "json_ld must be a path like Product.offers.price": self.json_ld
            and not json_ld.PATH.fullmatch(self.json_ld),
            "label has no text": self.label and not labels.stem(self.label),
            f"{self.attr!r} is not an attribute's name": not re.fullmatch(r"[\w:.@-]*", self.attr),
            'decimal must be "." or ","': self.decimal not in ("", ".", ","),
            "decimal needs the type int or float": self.decimal and self.type not in ("int", "float"),
            "format needs the type date": self.format and self.type != "date",
            "ask takes no format: a model gives dates as YYYY-MM-DD": self.ask and self.format,
        }
        for message, is_at_fault in faults.items():
            if is_at_fault:
                raise UsageError(message)
        if self.css:
            tree.selector(self.css)
        try:
            if self.pattern and re.compile(self.pattern).groups > 1:
                raise UsageError("pattern has several groups: write all but one as (?:...)")
        except re.error as error:
            raise UsageError(f"pattern {self.pattern!r} is not a regular expression: {error}") from error

    def matches(self, scope: Element) -> Iterator[Sequence[Node]]:
        """Each element, or run of text beside a label, that the field points at."""
        if self.json_ld:
            yield from ([text] for text in json_ld.JsonLd(scope).texts(self.json_ld))
            return
        if not self.label:
            yield from ([element] for element in (tree.select(scope, self.css) if self.css else [scope]))
            return
        regions = labels.regions(self.label, scope, labels.text_nodes(scope))
        if self.css:
            inside = labels.elements_in(regions)
            yield from ([element] for element in tree.select(scope, self.css) if element in inside)
        else:
            yield from filter(None, map(labels.first_value, regions))

    def texts(self, match: Sequence[Node]) -> list[str]:
        """The values that one match gives, still as text."""
        code = match[0] if len(match) == 1 and not isinstance(match[0], str) else None
        is_whole = not (self.attr or self.own or self.line or self.split or self.pattern)
        if is_whole and code is not None and code.tag == "pre" and code.find(".//br") is None:
            exact = "".join(code.itertext()).strip("\n")
            return [exact] if exact.strip() else []
        return self.cut(self.lines(match))

    def cut(self, lines: list[str]) -> list[str]:
        if self.line:
            lines = lines[self.line - 1 : self.line] if self.line > 0 else lines[self.line :][:1]
        parts = [" ".join(lines)]
        if self.split:
            parts = [part for line in lines for part in line.split(self.split)]
        if self.pattern and self.type == "bool":
            return [str(bool(re.search(self.pattern, part))) for part in parts]
        if self.pattern:
            parts = [found for part in parts for found in re.findall(self.pattern, part)]
        return [text for text in map(str.strip, parts) if text]

    def lines(self, match: Sequence[Node]) -> list[str]:
        element = next((node for node in match if not isinstance(node, str)), None)
        if element is not None and (attribute := self._attribute(element, is_alone=len(match) == 1)):
            return [tree.folded(attribute)]
        if self.attr:
            return []
        nodes = list(tree.contents(element)) if element is not None and len(match) == 1 else match
        if self.own:
            return [tree.folded(node) for node in nodes if isinstance(node, str) and node.strip()]
        return tree.lines(nodes)

    def _attribute(self, element: Element, is_alone: bool) -> str | None:
        """The attribute that is asked for or that, by its type, is plainly meant."""
        if self.attr:
            # Beside a label stands a cell, and the attribute is on what the cell holds.
            holders = element.iter("*") if self.label and not self.css else [element]
            return next(filter(None, (holder.get(self.attr.lower()) for holder in holders)), None)
        if self.type == "url" and not self.pattern:
            found = (holder.get(name) for holder in element.iter("*") for name in _URL_ATTRIBUTES)
            if address := next(filter(None, found), None):
                return address
        if self.type == "date" and element.tag == "time" and not (self.format or self.pattern):
            return element.get("datetime")
        return element.get("content") if element.tag == "meta" and is_alone else None

    def typed(self, text: str, base: str) -> object:
        """The value of the field's type, or ValueError."""
        # Schema.org prescribes the full stop, so 1.204 is not ambiguous there.
        decimal = self.decimal or ("." if self.json_ld and "," not in text else "")
        match self.type:
            case "int":
                return values.read_int(text, decimal)
            case "float":
                return values.read_float(text, decimal)
            case "bool":
                return values.read_bool(text)
            case "date":
                return values.read_date(text, self.format)
            case "url" if base:
                if not (url := urls.resolve(text, base)):
                    raise ValueError("is not a URL")
                return url
        return text
