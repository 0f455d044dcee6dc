"""Text and queries as FTS5 is given them.

FTS5 records only which three-character runs a passage has, not where. That finds parts of words and any
punctuation, in a small fraction of the space that positions would take.
"""

import re

_MOST_TRIGRAMS = 60
_SYLLABLES = re.compile("[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7a3\U00020000-\U0003ffff]+")


def words(text: str) -> str:
    """Each word once."""
    return _spread("  ".join(dict.fromkeys(text.replace("\0", " ").split())))


def _spread(text: str) -> str:
    """With spaces around each Chinese, Japanese and Korean character, one or two of them make a trigram."""
    return text if text.isascii() else _SYLLABLES.sub(lambda run: f" {' '.join(run[0])} ", text)


def expression(literals: list[str]) -> str:
    """The FTS5 query for the literals' trigrams, each quoted; "" if their words are too short to have any."""
    spread = (_spread(word) for literal in literals for word in literal.split())
    trigrams = dict.fromkeys(word[start : start + 3] for word in spread for start in range(len(word) - 2))
    return " ".join('"{}"'.format(trigram.replace('"', '""')) for trigram in list(trigrams)[:_MOST_TRIGRAMS])
