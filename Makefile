# The first Python of 3.11 or later on the path. Name another with: make demo PYTHON=...
PYTHON ?= $(shell for p in python3 python3.14 python3.13 python3.12 python3.11 python; do \
	$$p -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null && echo $$p && break; done)
BIN = .venv/bin

.PHONY: demo test test-heavy test-spark benchmark lint

# Many images set this. Each process that a test starts would then compile ll144 again.
unexport PYTHONDONTWRITEBYTECODE

demo: .venv/product
	$(BIN)/ll144 demo

# Half the usual cases for each property test, and one thread a worker. .ci/run has neither limit.
test: export LL144_EXAMPLES ?= 20
test: export POLARS_MAX_THREADS ?= 1
test: .venv/dev
	$(BIN)/pytest -n auto --dist worksteal -m "not heavy and not spark"

# Whole jobs and large simulations, and tests that need another program or a model. Those skip
# without it, and .ci/run installs them all.
test-heavy: .venv/dev
	$(BIN)/pytest -n 2 --dist worksteal -m "heavy and not spark" -rs

test-spark: .venv/dev
	$(BIN)/python -m pip install --quiet --editable ".[spark]"
	$(BIN)/pytest -m spark -rs

benchmark: .venv/product
	$(BIN)/python -m pip install --quiet --editable ".[benchmarks]"
	$(BIN)/python -m benchmarks.speed
	$(BIN)/python -m benchmarks.app

lint: .venv/dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

$(BIN)/python:
	@test -n "$(PYTHON)" || { echo "ll144 needs Python 3.11 or later." >&2; exit 1; }
	$(PYTHON) -m venv .venv

.venv/product: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable .
	@touch $@

.venv/dev: pyproject.toml | $(BIN)/python
	$(BIN)/python -m pip install --quiet --editable ".[dev]"
	@touch $@ .venv/product
