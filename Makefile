PYTHON ?= python3
BIN = .venv/bin
BENCH = .venv/bench-env

.PHONY: demo test test-kills check wheel bench

demo: .venv/plain
	$(BIN)/python -m tools.demo

test: .venv/dev
	$(BIN)/pytest -q -n auto

test-kills: .venv/dev
	KILL_POINTS=50 $(BIN)/pytest -q -n auto tests/crawl/test_stopping.py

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
