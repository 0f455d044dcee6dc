"""The tables of the state, and the way from each released format version to the next.

A `key` is a URL's identity: see `urls.key`.
"""

from sqlite3 import Connection

from archiver.model.skips import SKIP_TEXTS

FORMAT_VERSION = 2

_PAGE_COLUMNS = """id INTEGER, key TEXT, url TEXT, file TEXT, assets TEXT, leads_to TEXT,
    alias_of TEXT, type TEXT, title TEXT, depth INT, starts TEXT, tags TEXT, gone INT, sha256 TEXT,
    fetched_at TEXT, version TEXT, twin TEXT, written TEXT, stale INT, run INT, change TEXT"""
_PAGE_KEYS = "PRIMARY KEY (id), UNIQUE (key)"
_NEW_PAGE_COLUMNS = ("manual_version TEXT DEFAULT ''", "language TEXT DEFAULT ''")  # in version 2
_PAGE_COLUMNS_2 = ", ".join((_PAGE_COLUMNS, *_NEW_PAGE_COLUMNS))

_VERSION_1 = f"""
CREATE TABLE facts (name TEXT PRIMARY KEY, value TEXT) WITHOUT ROWID;

-- The latest run: see frontier and error_log.
CREATE TABLE frontier (
    key TEXT UNIQUE, url TEXT, site TEXT, role TEXT, depth INT, referrer TEXT, rank REAL, place INT,
    hops INT, first_hop TEXT, moving TEXT, streak INT, retries INT, tags TEXT, state TEXT,
    outcome TEXT, reason TEXT
);
CREATE INDEX frontier_order ON frontier (rank, depth, place, hops DESC) WHERE state < 'done';
CREATE INDEX frontier_queue ON frontier (site, rank, depth, place, hops DESC) WHERE state = 'awaited';
CREATE INDEX frontier_under_way ON frontier (role) WHERE state IN ('busy', 'complete');
CREATE TABLE areas (site TEXT, path TEXT, PRIMARY KEY (site, path)) WITHOUT ROWID;
CREATE TABLE tallies (name TEXT PRIMARY KEY, count INT) WITHOUT ROWID;
CREATE TABLE errors (
    key TEXT, timestamp TEXT, url TEXT, error_type TEXT, message TEXT, status_code INT, referrer TEXT
);
CREATE INDEX errors_key ON errors (key);

-- What the archive holds: see catalog, blobs, references and records.
CREATE TABLE pages ({_PAGE_COLUMNS}, {_PAGE_KEYS});
CREATE INDEX pages_alias ON pages (alias_of) WHERE alias_of != '';
CREATE INDEX pages_onward ON pages (leads_to) WHERE leads_to != '';
CREATE INDEX pages_twin ON pages (twin);
CREATE INDEX pages_stale ON pages (id) WHERE stale;
CREATE TABLE blobs (owner TEXT, name TEXT, part INT, data BLOB, UNIQUE (owner, name, part));
CREATE TABLE superseded (sha256 TEXT PRIMARY KEY, url TEXT, fetched_at TEXT) WITHOUT ROWID;
CREATE TABLE refs (target TEXT, anchor TEXT, source INT, PRIMARY KEY (target, anchor, source)) WITHOUT ROWID;
CREATE TABLE touched (key TEXT PRIMARY KEY, extent INT) WITHOUT ROWID;
CREATE TABLE trash (file TEXT PRIMARY KEY) WITHOUT ROWID;
CREATE TABLE records (key TEXT, number INT, run INT, dataset TEXT, data TEXT, PRIMARY KEY (key, number));
"""

# The tables that version 2 adds. A reader of version 1 makes them as empty temporary ones.
_TABLES_2 = {
    "staged_pages": f"{_PAGE_COLUMNS_2}, {_PAGE_KEYS}",
    "staged_records": "key TEXT PRIMARY KEY, run INT, records TEXT",
    "checks": """key TEXT PRIMARY KEY, url TEXT, finding TEXT, family TEXT, differed INT, least INT,
        sketches TEXT""",
    "runs": """number INTEGER PRIMARY KEY, time TEXT, command TEXT, added INT, changed INT, gone INT,
        removed INT, kept INT""",
    "page_history": f"number INT, {_PAGE_COLUMNS_2}, PRIMARY KEY (key, number)",
    "file_history": """number INT, file TEXT, url TEXT, change TEXT, before TEXT, after TEXT, edited INT,
        PRIMARY KEY (number, file)""",
    "restored": "file TEXT PRIMARY KEY, url TEXT, expected TEXT, sha256 TEXT",
    "templates": "site TEXT PRIMARY KEY, current TEXT, settled TEXT",
    "template_samples": "site TEXT PRIMARY KEY, run INT, keys TEXT, is_complete INT, learned_from TEXT",
}

_VERSION_2 = f"""
{"".join(f"CREATE TABLE {name} ({columns});" for name, columns in _TABLES_2.items())}
CREATE INDEX staged_onward ON staged_pages (leads_to) WHERE leads_to != '';
CREATE INDEX staged_twin ON staged_pages (twin);
CREATE INDEX page_history_number ON page_history (number);
CREATE INDEX checks_family ON checks (family) WHERE family != '';
DROP TABLE areas;
{"".join(f"ALTER TABLE pages ADD COLUMN {column};" for column in _NEW_PAGE_COLUMNS)}
ALTER TABLE trash ADD COLUMN url TEXT DEFAULT '';
ALTER TABLE trash ADD COLUMN written TEXT DEFAULT '';
-- The index is then taken in as a clone's is, which starts the history and gives URLs today's keys.
UPDATE facts SET value = '"begun"' WHERE name = 'index';
ALTER TABLE errors ADD COLUMN is_defect INT DEFAULT 0;
UPDATE errors SET is_defect = 1 WHERE error_type = 'partial' OR message LIKE '%; saved as it is';
"""

_SCRIPTS = (_VERSION_1, _VERSION_2)


def migrate(database: Connection, version: int) -> None:
    """Bring a new or older state to FORMAT_VERSION, in one transaction."""
    if not version:
        database.executescript("PRAGMA auto_vacuum = INCREMENTAL; PRAGMA journal_mode = WAL")
    database.executescript("BEGIN;" + "".join(_SCRIPTS[version:]))
    if version == 1:
        codes = ((code, text.reason) for code, text in SKIP_TEXTS.items())
        database.executemany("UPDATE frontier SET reason = ? WHERE reason = ?", codes)
    database.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
    database.commit()


def pad_for_reading(database: Connection, version: int) -> None:
    """Let the queries of FORMAT_VERSION run on an older state, which is not changed."""
    if version == 1:
        for name, columns in _TABLES_2.items():
            database.execute(f"CREATE TEMP TABLE {name} ({columns})")
        blanks = ", ".join(f"'' AS {column.split()[0]}" for column in _NEW_PAGE_COLUMNS)
        database.execute(f"CREATE TEMP VIEW pages AS SELECT *, {blanks} FROM main.pages")
