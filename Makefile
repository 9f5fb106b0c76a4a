PYTHON ?= python3
VENV ?= .venv
PORT ?= 8000
PEARMUT ?= $(VENV)/pearmut
PEARMUT_PYTHON ?= python3.12
# Many tests wait for a server, so even two cores keep three workers busy.
WORKERS ?= 3
BIN := $(VENV)/bin
PYTEST := $(BIN)/pytest -n $(WORKERS) --dist worksteal
INSTALL := $(BIN)/python -m pip install --quiet --constraint requirements.lock --editable

# Tests start hundreds of commands, and each would compile the source again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: install demo test quick lint bench survive messages lock

install: $(VENV)/.installed

demo: $(VENV)/.installed
	env -u DATABASE_URL -u NUNCHI_URL $(BIN)/nunchi demo --port $(PORT)

test: $(VENV)/.installed-dev
	$(PYTEST) $(ARGS)

quick: $(VENV)/.installed-dev
	$(PYTEST) -m "not database" $(ARGS)

lint: $(VENV)/.installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/python manage.py makemigrations --check --dry-run --settings tests.settings

bench: $(VENV)/.installed-dev $(PEARMUT)/bin/pearmut
	$(BIN)/python -m benchmarks.speed $(PEARMUT) $(ARGS)

$(PEARMUT)/bin/pearmut:
	@$(PEARMUT_PYTHON) -c '' || { echo "Pearmut needs Python 3.12 or newer. Name one, as in: make bench PEARMUT_PYTHON=python3.13"; exit 1; }
	$(PEARMUT_PYTHON) -m venv $(PEARMUT)
	$(PEARMUT)/bin/python -m pip install --quiet pearmut==1.1.6

survive: $(VENV)/.installed-dev
	$(BIN)/python -m benchmarks.survive $(ARGS)

messages: $(VENV)/.installed-dev
	$(BIN)/python manage.py makemessages --locale ko --no-location --no-obsolete --ignore tests
	$(BIN)/python manage.py compilemessages --locale ko --ignore $(VENV)

lock:
	uv pip compile pyproject.toml --extra dev --universal --python-version 3.11 \
		--fork-strategy fewest --no-header --no-annotate --quiet --output-file requirements.lock

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.version_info < (3, 11) and sys.exit("Nunchi needs Python 3.11 or newer. Name one, as in: make demo PYTHON=python3.12")'
	$(PYTHON) -m venv $(VENV)

$(VENV)/.installed: pyproject.toml requirements.lock | $(BIN)/python
	$(INSTALL) .
	@touch $@

$(VENV)/.installed-dev: pyproject.toml requirements.lock | $(BIN)/python
	$(INSTALL) '.[dev]'
	@touch $@ $(VENV)/.installed
