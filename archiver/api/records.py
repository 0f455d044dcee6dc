"""Learning a recipe, and extracting records without a crawl."""

from archiver.records.extracting import extract
from archiver.records.learn_recipe import learn

__all__ = ["extract", "learn"]
