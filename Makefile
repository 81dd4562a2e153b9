PYTHON ?= python3
BIN := .venv/bin

.PHONY: demo test test-ci test-all lint benchmark accuracy wine pins colab-pins

# Git keeps one copy of the modules that every assignment directory needs.
demo: .venv/installed
	for directory in assignments/*/; do \
		rm -rf "$$directory/labkit" && cp -R autograder/labkit autograder/build/student/check.py "$$directory" || exit; \
	done
	$(BIN)/reglab demo

test: .venv/with-tools
	$(BIN)/pytest -n auto --dist worksteal

test-ci: .venv/with-tools
	$(BIN)/pytest -n auto --dist worksteal -m 'not exhaustive'

test-all: .venv/with-tools
	$(BIN)/pytest -n auto --dist worksteal -m ''

lint: .venv/with-tools
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache --no-logo

benchmark: .venv/with-tools
	$(BIN)/python -m tests.benchmarks

accuracy: .venv/with-tools
	$(BIN)/python -m tests.labkit.diagnosis.measure

wine: .venv/with-tools
	tests/systems/wine.sh

COMPILE := $(BIN)/uv pip compile --quiet --universal --python-version 3.11 --fork-strategy fewest --no-header --no-annotate

pins: .venv/with-tools
	$(COMPILE) pyproject.toml --extra dev --constraint autograder/build/student/requirements.txt -o constraints.txt
	$(COMPILE) autograder/sandbox/colab.in -o autograder/sandbox/colab.txt

# FREEZE names a file or URL to read in place of Colab's published pip-freeze.txt.
colab-pins: .venv/with-tools
	$(BIN)/python -m autograder.sandbox.colab_refresh --compile-command '$(COMPILE)' $(if $(FREEZE),"$(FREEZE)")

INSTALL := $(BIN)/uv pip install --quiet --python .venv --compile-bytecode --only-binary :all: --constraint constraints.txt

.venv/with-tools: .venv/installed
	$(INSTALL) --editable '.[dev]'
	touch $@

.venv/installed: pyproject.toml constraints.txt
	@$(PYTHON) -c 'import sys; (3, 11) <= sys.version_info < (3, 16) or sys.exit("This needs a Python from 3.11 to 3.15. Name one: make PYTHON=python3.13")'
	test -x $(BIN)/pip || $(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet --constraint constraints.txt uv
	$(INSTALL) --editable .
	touch $@
