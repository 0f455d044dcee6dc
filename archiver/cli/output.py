"""Results on standard output: UTF-8 with LF line ends, on every system."""

import json
import sys
from collections.abc import Iterable


def print_lines(lines: Iterable[str]) -> None:
    sys.stdout.buffer.writelines(f"{line}\n".encode() for line in lines)
    sys.stdout.buffer.flush()


def print_json(value: object) -> None:
    """Dataclasses are written as objects."""
    print_lines([json.dumps(value, default=vars, ensure_ascii=False, indent=2)])
