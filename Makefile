PYTHON ?= $(or $(shell command -v python$$(cat .python-version)),python3)
BIN := .venv/bin

.PHONY: run test bench pins

run: .venv/installed
	$(BIN)/pca-dash

test: .venv/tools
	$(BIN)/python -m tests.provision
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	OPENBLAS_NUM_THREADS=1 $(BIN)/pytest -q -n 2 --dist loadfile

bench: .venv/tools
	$(BIN)/python -m tests.provision
	$(BIN)/python -m benchmarks $(SUITES)

# Resolved with the extras first, so that those can be installed beside these pins.
COMPILE = $(BIN)/uv pip compile -q pyproject.toml --universal --python-version $$(cat .python-version) --no-annotate
pins: .venv/tools
	$(COMPILE) --all-extras | $(COMPILE) --upgrade -c - --custom-compile-command "make pins" -o requirements.txt

.venv/installed: pyproject.toml requirements.txt .python-version
	$(PYTHON) -m venv --clear .venv
	$(BIN)/pip install -q -r requirements.txt -e .
	touch $@

.venv/tools: .venv/installed
	$(BIN)/pip install -q -c requirements.txt -e ".[dev]"
	touch $@
