PYTHON ?= python3
BIN := .venv/bin
INSTALL := $(BIN)/python -m pip install --quiet --constraint constraints.txt --editable
# The tests start thousands of interpreters, which may be set to write no bytecode of their own.
COMPILE := $(BIN)/python -m compileall -q autograder lt_reference

.PHONY: demo test test-full lint bench

demo: .venv/.base
	$(BIN)/ltgrade demo

test: .venv/.dev
	$(BIN)/python tests/browser.py
	$(COMPILE)
	$(BIN)/pytest -q -n 2 --dist loadfile -m "not full"

# The slow tests that `test` leaves out.
test-full: .venv/.dev
	$(COMPILE)
	$(BIN)/pytest -q -n 2 --dist loadgroup -m full

lint: .venv/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

bench: .venv/.dev
	$(BIN)/python benchmarks/speed.py
	$(BIN)/python benchmarks/variants.py
	$(BIN)/python benchmarks/course_site.py

.venv/.base: pyproject.toml constraints.txt
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(INSTALL) .
	touch $@

.venv/.dev: .venv/.base
	$(INSTALL) ".[dev]"
	touch $@
