PYTHON ?= python3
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
	$(BIN)/pytest -q -n 2 --dist loadfile

bench: .venv/tools
	$(BIN)/python -m tests.provision
	$(BIN)/python -m benchmarks $(SUITES)

pins: .venv/tools
	$(BIN)/uv pip compile -q pyproject.toml --universal --python-version 3.11 --no-annotate \
		--custom-compile-command "make pins" -o requirements.txt

.venv/installed: pyproject.toml requirements.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q -r requirements.txt -e .
	touch $@

.venv/tools: .venv/installed
	$(BIN)/pip install -q -c requirements.txt -e ".[dev]"
	touch $@
