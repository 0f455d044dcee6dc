"""The records of a crawl: its router, and the files in data/."""

from collections.abc import Iterator
from pathlib import Path

from archiver.model.blob import Blob
from archiver.model.errors import ArchiverError, UsageError
from archiver.model.settings import Settings
from archiver.records.llm import ModelClient
from archiver.records.recipe import load_recipe
from archiver.records.router import Router
from archiver.records.writers import write_csv, write_jsonl
from archiver.store.archive import ANSWERS_FILE, Archive

FOLDER = "data"
_WRITERS = {"jsonl": write_jsonl, "csv": write_csv}


def router_of(settings: Settings, given: Router | None, root: Path) -> Router:
    if given and settings.recipe:
        raise UsageError("give a router or a recipe, not both")
    model = None
    if settings.model_url:
        model = ModelClient(settings.model_url, settings.model, settings.max_model_calls, root / ANSWERS_FILE)
    if not given:
        assert settings.recipe
        return load_recipe(settings.recipe, model)
    given.model = model or given.model
    given.check()
    return given


def publish_datasets(archive: Archive) -> None:
    """Write each dataset. One that has lost all its records becomes empty."""
    earlier = archive.facts["datasets"] or []
    datasets = sorted({*earlier, *archive.records.counts()})
    for dataset in set(datasets) - set(earlier):
        for path in _paths(archive, dataset):
            if path.exists() and b"_source" not in Blob(path).read(1 << 20):
                raise ArchiverError(f"{path} is not a file of this archive, and stands in the way: move it")
    archive.facts["datasets"] = datasets
    archive.commit()
    staged = archive.scratch / "dataset"
    for dataset in datasets:
        for path, write in zip(_paths(archive, dataset), _WRITERS.values(), strict=True):
            with staged.open("w", encoding="utf-8", newline="") as file:
                write(archive.records.of(dataset), file)
            archive.files.write(f"{FOLDER}/{path.name}", archive.files.spool(Blob(staged).chunks()))


def _paths(archive: Archive, dataset: str) -> Iterator[Path]:
    return (archive.root / FOLDER / f"{dataset}.{extension}" for extension in _WRITERS)
