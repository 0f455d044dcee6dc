"""JSON that stays on one line for every reader, and cannot steer a terminal."""

import json
import re

# JSON allows these raw, but terminals obey the first range, and some readers break lines at the rest.
_RISKY = re.compile("[\x7f-\x9f\u2028\u2029]")


def json_text(value: object) -> str:
    return _RISKY.sub(lambda match: f"\\u{ord(match[0]):04x}", json.dumps(value, ensure_ascii=False))


def json_line(value: object) -> str:
    return json_text(value) + "\n"
