"""Each site's template, and the pages that it is learned from.

The templates stand in a file beside the pages, so that a clone has them. The state holds a working copy.
"""

import json
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from sqlite3 import Connection

from archiver.model.template import SiteTemplate
from archiver.store.visible_files import VisibleFiles

NAME = ".templates.jsonl"


@dataclass
class SiteSample:
    """The first web pages that a run has saved of one site."""

    site: str
    run: int = 0
    keys: list[str] = field(default_factory=list)
    is_complete: bool = False  # the run has learned from it, and will add no page
    learned_from: str = ""  # a digest of all that the last learning depended on


class Templates:
    """A site's `settled` template comes from a complete sample. Its `current` one may come from less."""

    def __init__(self, database: Connection, root: Path, files: VisibleFiles) -> None:
        self._database = database
        self._path, self._files = root / NAME, files

    def current(self, site: str) -> SiteTemplate | None:
        return self._template("current", site)

    def settled(self, site: str) -> SiteTemplate | None:
        return self._template("settled", site)

    def put(self, site: str, template: SiteTemplate | None, is_settled: bool) -> None:
        text = json.dumps(template.to_json(), separators=(",", ":")) if template else ""
        self._database.execute("INSERT OR IGNORE INTO templates VALUES (?, '', '')", (site,))
        query = "UPDATE templates SET current = ?1, settled = iif(?2, ?1, settled) WHERE site = ?3"
        self._database.execute(query, (text, is_settled, site))

    def sample(self, site: str) -> SiteSample:
        return next(self._samples("site = ?", site), SiteSample(site))

    def open_samples(self, run: int) -> list[SiteSample]:
        return list(self._samples("run = ? AND NOT is_complete", run))

    def put_sample(self, sample: SiteSample) -> None:
        row = (sample.site, sample.run, json.dumps(sample.keys), sample.is_complete, sample.learned_from)
        self._database.execute("REPLACE INTO template_samples VALUES (?, ?, ?, ?, ?)", row)

    def load(self) -> None:
        """Start from the file. A line that cannot be read costs nothing: that template is learned again."""
        self._database.execute("DELETE FROM templates")
        for line in self._published().splitlines():
            try:
                data = json.loads(line)
                self.put(str(data["site"]), SiteTemplate.from_json(data["template"]), is_settled=True)
            except (KeyError, TypeError, ValueError):
                continue

    def publish(self) -> None:
        rows = self._database.execute("SELECT site, settled FROM templates WHERE settled != '' ORDER BY site")
        lines = [f'{{"site":{json.dumps(site)},"template":{template}}}'.encode() for site, template in rows]
        if lines:
            self._files.write(NAME, self._files.spool(line + b"\n" for line in lines))

    def _published(self) -> bytes:
        return self._path.read_bytes() if self._path.is_file() else b""

    def _template(self, column: str, site: str) -> SiteTemplate | None:
        row = self._database.execute(f"SELECT {column} FROM templates WHERE site = ?", (site,)).fetchone()
        return SiteTemplate.from_json(json.loads(row[0])) if row and row[0] else None

    def _samples(self, condition: str, value: str | int) -> Iterator[SiteSample]:
        query = f"SELECT * FROM template_samples WHERE {condition} ORDER BY site"
        for site, run, keys, is_complete, learned_from in self._database.execute(query, (value,)):
            yield SiteSample(site, run, json.loads(keys), bool(is_complete), learned_from)
