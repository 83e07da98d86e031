PYTHON ?= python3
VENV ?= .venv
BIN = $(VENV)/bin

.PHONY: run test quick lint dist bundle system-libraries

run: $(VENV)/.run system-libraries
	$(BIN)/sketchstudio $(ARGS)

test: $(VENV)/.dev system-libraries
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal $(ARGS)

# For everyday use: the layers below the tasks, with no real data.
quick: $(VENV)/.dev system-libraries
	SKETCHSTUDIO_DATA= $(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist worksteal \
		tests/analysis tests/collection tests/formats tests/session tests/sketch $(ARGS)

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

dist: $(VENV)/.dev
	$(BIN)/python -m build

# In an environment of its own, or the extras and tools that are installed would go in too.
bundle: system-libraries
	$(PYTHON) -m venv --clear build/env
	build/env/bin/pip install --editable . pyinstaller
	build/env/bin/pyinstaller --clean --noconfirm packaging/sketchstudio.spec

system-libraries:
	@PYTHON=$(PYTHON) sh packaging/install-libraries.sh

$(BIN)/pip:
	@$(PYTHON) -c 'import sys; sys.exit(0 if (3, 11) <= sys.version_info < (3, 15) else "Python 3.11 to 3.14 is needed: make PYTHON=python3.12 ...")'
	@PYTHON=$(PYTHON) sh packaging/install-libraries.sh
	$(PYTHON) -m venv $(VENV)

$(VENV)/.run: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --editable .
	@touch $@

$(VENV)/.dev: pyproject.toml | $(BIN)/pip
	$(BIN)/pip install --editable '.[dev]'
	@touch $@ $(VENV)/.run
