"""Learning a recipe, and extracting records without a crawl."""

from archiver.records.extracting import extract
from archiver.records.learn_recipe import learn
from archiver.records.writers import write_csv, write_jsonl

__all__ = ["extract", "learn", "write_csv", "write_jsonl"]
