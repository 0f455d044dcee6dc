"""Records from files, archives and examples: where extraction meets the other stages."""

from archiver.pipeline.records.extracting import extract
from archiver.pipeline.records.learning import learn
from archiver.pipeline.records.pages import page_of

__all__ = ["extract", "learn", "page_of"]
