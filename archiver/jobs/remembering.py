"""The options that an archive remembers, laid under those that a run is given.

The conversion options are those last given. The scope's options are those of the start URLs' first run, so
that one narrower run does not narrow the next.
"""

import hashlib
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from archiver.model import urls
from archiver.model.option_table import OPTIONS, flag
from archiver.model.options import settings_of
from archiver.model.settings import Settings
from archiver.store import remembered
from archiver.store.archive import Archive
from archiver.store.remembered import ALL_STARTS

_CONVERSION = [option.name for option in OPTIONS if option.remembered == "conversion"]
_SCOPE = [option.name for option in OPTIONS if option.remembered == "scope"]


def for_crawl(archive: Archive, settings: Settings) -> tuple[Settings, str]:
    """The settings with the remembered options, and those as flags. The next publication stores them."""
    memory, name = remembered.read(archive.root), _name_of_starts(settings)
    shared = _known(memory.get(ALL_STARTS, {}))
    own = {} if settings.reset_options else _known(memory.get(name, {}))
    settings, flags = recall(archive.root, settings)
    if not settings.single:
        is_first = settings.reset_options or not any(
            archive.catalog.applied(urls.key(url)) for url in settings.urls
        )
        now, usual = values_of(settings), values_of(settings_of((), shared))
        chosen = own | {option: now[option] for option in (*_CONVERSION, *(_SCOPE if is_first else ()))}
        memory[name] = {option: value for option, value in chosen.items() if value != usual[option]}
        archive.options_to_remember = memory
    return settings, flags


def recall(root: Path, settings: Settings) -> tuple[Settings, str]:
    """The settings with the options that the archive at `root` remembers, and those as flags."""
    memory = {} if settings.reset_options else remembered.read(root)
    recalled = _known(memory.get(ALL_STARTS, {})) | _known(memory.get(_name_of_starts(settings), {}))
    recalled = {option: value for option, value in recalled.items() if option not in settings.given}
    values = values_of(settings_of((), recalled))
    settings = _with(settings, {option: values[option] for option in recalled})
    defaults = values_of(Settings())
    flags = (_as_flag(option, values[option]) for option in recalled if values[option] != defaults[option])
    return settings, " ".join(flags)


def for_rebuild(archive: Archive, last_used: dict[str, Any], given: dict[str, Any]) -> Settings:
    """The given options, over those of the last run. They then hold for all of the archive's start URLs."""
    memory = remembered.read(archive.root)
    if given.get("reset_options"):
        settings, chosen = settings_of((), given), _CONVERSION
    else:
        settings = settings_of((), _known(memory.get(ALL_STARTS, {})) | _known(last_used) | given)
        chosen = [option for option in _CONVERSION if option in given]
    for options in memory.values():
        for option in chosen:
            options.pop(option, None)
    now, defaults = values_of(settings), values_of(Settings())
    memory.setdefault(ALL_STARTS, {}).update(
        {option: now[option] for option in chosen if now[option] != defaults[option]}
    )
    archive.options_to_remember = memory
    return settings


def values_of(settings: Settings) -> dict[str, Any]:
    """The options that can be remembered, as JSON holds them."""
    values = vars(settings) | asdict(settings.conversion)
    return {
        name: list(values[name]) if isinstance(values[name], tuple) else values[name]
        for name in (*_CONVERSION, *_SCOPE)
    }


def _with(settings: Settings, values: dict[str, Any]) -> Settings:
    values = {name: tuple(value) if isinstance(value, list) else value for name, value in values.items()}
    conversion = {name: values.pop(name) for name in asdict(settings.conversion) if name in values}
    return replace(settings, **values, conversion=replace(settings.conversion, **conversion))


def _known(options: dict[str, Any]) -> dict[str, Any]:
    """The file may come from anybody's commit, so it can set nothing else."""
    return {name: value for name, value in options.items() if name in (*_CONVERSION, *_SCOPE)}


def _name_of_starts(settings: Settings) -> str:
    first, *others = keys = sorted(map(urls.key, settings.urls))
    return (
        f"{first} and {len(others)} more, {hashlib.sha256(' '.join(keys).encode()).hexdigest()[:8]}"
        if others
        else first
    )


def _as_flag(name: str, value: Any) -> str:
    if value is True:
        return flag(name)
    return " ".join(f"{flag(name)} {each!r}" for each in (value if isinstance(value, list) else [value]))
