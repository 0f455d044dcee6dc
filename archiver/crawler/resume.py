"""Whether a run resumes the one before it."""

import hashlib
import json
from dataclasses import replace

from archiver.model import urls
from archiver.model.crawl import RunState
from archiver.model.option_table import OPTIONS
from archiver.model.settings import Settings


def next_run(latest: RunState, settings: Settings, *also_defining: str) -> RunState:
    """The latest run, if it is unfinished and the settings are its own, or else one with the next number."""
    starts = _digest(sorted(map(urls.key, settings.urls)))
    options = (getattr(settings, option.name) for option in OPTIONS if option.affects_resume)
    signature = _digest([starts, *options, *also_defining])
    if (
        signature == latest.signature
        and not latest.finished
        and latest.stopped not in ("login", "no-start", "held")
    ):
        return replace(latest, stopped="")
    return RunState(latest.number + 1, signature, starts, settings.single, renders=settings.render != "never")


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value).encode()).hexdigest()[:16]
