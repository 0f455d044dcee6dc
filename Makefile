PYTHON ?= python3
BIN = .venv/bin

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

bench: .venv/bench
	$(BIN)/python -m tools.bench $(ONLY)

$(BIN)/pip:
	$(PYTHON) -m venv .venv

.venv/plain: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/dev .venv/bench: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --quiet --editable '.[$(@F)]'
	touch $@
