"""The YAML that opens a page: one `key: value` a line, quoted wherever YAML could read it otherwise."""

import json
import re

from archiver.model.errors import one_line
from archiver.model.page import Metadata

_PLAIN = re.compile(r"[^\W\d_](?:[\w ./()+,=&?%~@'-]|:(?=\S))*")
_YAML_WORDS = frozenset(("true", "false", "yes", "no", "on", "off", "y", "n", "null"))
_DATE = re.compile(r"\d{4}-\d\d-\d\d")


def write(url: str, type: str, metadata: Metadata) -> str:
    fields = {"url": url, "title": metadata.title, "type": type} | vars(metadata)
    lines = (
        f"{name}: {_scalar(name, text)}\n" for name, value in fields.items() if (text := one_line(value))
    )
    return f"---\n{''.join(lines)}---\n\n"


def split(page: str) -> tuple[dict[str, str], str]:
    """The fields and the body of a page that `write` opened."""
    head, found, body = page.partition("\n---\n")
    if not (found and head.startswith("---\n")):
        return {}, page
    pairs = (line.partition(": ") for line in head.split("\n")[1:])
    return {name: _text(value) for name, _, value in pairs}, body.removeprefix("\n")


def _scalar(name: str, text: str) -> str:
    is_plain = _DATE.fullmatch(text) if name == "date" else _PLAIN.fullmatch(text)
    return text if is_plain and text.lower() not in _YAML_WORDS else json.dumps(text, ensure_ascii=False)


def _text(scalar: str) -> str:
    try:
        return str(json.loads(scalar)) if scalar.startswith('"') else scalar
    except ValueError:  # edited by hand
        return scalar
