PYTHON ?= python3.15
BIN := .venv/bin
INSTALL := $(BIN)/python scripts/install_packages.py
# uv installs no bytecode, so with this variable each process would compile every library again.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: run test check messages

run: .venv/installed
	$(BIN)/seqlab $(ARGS)

# tests/conftest.py defines the groups of tests, and their order.
test: .venv/installed-tests
	OMP_NUM_THREADS=1 $(BIN)/pytest -n 2 --dist loadgroup --no-loadscope-reorder $(ARGS)

check: .venv/installed-tests
	$(INSTALL) --quiet --group checks
	npm install --no-audit --no-fund --loglevel=error
	$(BIN)/ruff check
	$(BIN)/ruff format --check
	$(BIN)/mypy
	$(BIN)/lint-imports
	npm run --silent check
	npm --silent test

# Add new messages to the catalogue in seqcore/locale, and remove unused ones.
messages: .venv/installed
	$(BIN)/pybabel -q extract --no-location --project=seqlab -o .venv/messages.pot app.py db pages seqcore seqlab
	$(BIN)/pybabel -q update -i .venv/messages.pot -o seqcore/locale/zh.po -l zh_Hans \
		--ignore-obsolete --no-fuzzy-matching --ignore-pot-creation-date

# Only what the app needs, in the versions of requirements.txt.
.venv/installed: requirements.txt pyproject.toml
	test -x $(BIN)/python || $(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet "$$(grep '^uv==' requirements.txt)"
	$(INSTALL) --constraints requirements.txt --editable .
	$(BIN)/seqlab compile
	touch $@

.venv/installed-tests: .venv/installed
	$(INSTALL) --requirements requirements.txt
	touch $@
