PYTHON ?= python3
BIN = .venv/bin
BENCH = .venv/bench-env
OLD_SQLITE = LD_LIBRARY_PATH=$(CURDIR)/build/sqlite

.PHONY: demo test test-kills test-old-sqlite check wheel bench

demo: .venv/plain
	$(BIN)/python -m tools.demo

test: .venv/dev
	$(BIN)/pytest -q -n auto

test-kills: .venv/dev
	KILL_POINTS=50 $(BIN)/pytest -q -n auto tests/crawl/test_stopping.py

test-old-sqlite: .venv/dev
	$(BIN)/python -m tools.old_sqlite
	$(OLD_SQLITE) $(BIN)/python -c "import sqlite3; assert sqlite3.sqlite_version == '3.34.0'"
	$(OLD_SQLITE) $(BIN)/pytest -q -n auto tests/store tests/library tests/crawl/test_history.py tests/crawl/test_scope.py

check: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

wheel: .venv/plain
	$(BIN)/python -m tools.check_wheel

bench: $(BENCH)/installed
	$(BENCH)/bin/python -m tools.bench $(ONLY)

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/plain: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[dev]'
	touch $@

# The peers get an environment of their own, so that they cannot change the versions that are tested.
$(BENCH)/installed: pyproject.toml
	$(PYTHON) -m venv $(BENCH)
	$(BENCH)/bin/pip install --quiet --editable '.[bench]'
	touch $@
