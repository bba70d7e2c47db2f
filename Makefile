PYTHON ?= python3
BIN := .venv/bin
ORDINARY := not slow and not engines and not install
# Without cached bytecode, every process compiles the project again.
unexport PYTHONDONTWRITEBYTECODE

ifneq ($(shell command -v uv),)
CREATE := uv venv --quiet --python $(PYTHON) .venv
INSTALL := uv pip install --quiet --compile-bytecode --python $(BIN)/python
WHEEL := uv build --quiet --wheel --python $(BIN)/python --out-dir dist
else
CREATE := $(PYTHON) -m venv .venv
# An environment that uv made has no pip.
INSTALL := $(BIN)/python -m ensurepip >/dev/null && $(BIN)/python -m pip install --quiet
WHEEL := $(BIN)/python -m ensurepip >/dev/null && $(BIN)/python -m pip wheel --quiet --no-deps --wheel-dir dist
endif

.PHONY: bench dist test-deploy test-windows demo test test-flows test-slow test-engines lint test-install interop chaos soak fuzz format constraints

demo: .venv/.runtime
	@$(BIN)/guarita demo $(ARGS)

test: lint
	$(BIN)/pytest -m "not flows and $(ORDINARY)" --numprocesses 3 --dist loadgroup $(ARGS)

test-flows: .venv/.dev
	$(BIN)/pytest -m "flows and $(ORDINARY)" --numprocesses 3 --dist loadgroup $(ARGS)

test-slow: .venv/.dev
	$(BIN)/pytest -m "slow and not engines" --numprocesses 2 --dist loadgroup $(ARGS)

test-engines: .venv/.dev
	$(BIN)/pytest -m engines --numprocesses 2 --dist loadgroup $(ARGS)

lint: .venv/.dev
	$(BIN)/ruff format --check .
	$(BIN)/ruff check .
	$(BIN)/mypy
	$(BIN)/lint-imports

test-install: .venv/.dev
	$(BIN)/pytest -m install

interop: .venv/.dev
	tests/interop/run $(ARGS)

test-deploy: .venv/.dev
	$(BIN)/pytest tests/deployment/check_*.py $(ARGS)

test-windows: .venv/.dev
	$(BIN)/pytest tests/windows/check_*.py $(ARGS)

dist: | $(BIN)/python
	rm -rf dist
	$(WHEEL) .
	$(WHEEL) ./deploy/edge
	cp constraints.txt dist

chaos soak: .venv/.dev
	$(BIN)/python -m tests.chaos $@ $(ARGS)

fuzz: .venv/.dev
	FUZZ_ROUNDS=$(or $(ROUNDS),50) FUZZ_SEED=$(or $(SEED),1) $(BIN)/pytest tests/fuzz \
		tests/mcp_server/kinds/dataset/test_properties.py --timeout 0 $(ARGS)

bench: .venv/.dev
	$(BIN)/python -m bench $(ARGS)

format: .venv/.dev
	$(BIN)/ruff check --fix-only --quiet .
	$(BIN)/ruff format .

constraints:
	uv pip compile --quiet --universal --python-version 3.11 --extra dev --no-header \
		--no-annotate --output-file constraints.txt $(ARGS) pyproject.toml

$(BIN)/python:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and \
		"Guarita needs Python 3.11 or later. Name one: make PYTHON=python3.12 $(MAKECMDGOALS)")'
	$(CREATE)

.venv/.runtime: pyproject.toml constraints.txt shared/__init__.py | $(BIN)/python
	@echo "Installing Guarita into .venv"
	@$(INSTALL) --constraint constraints.txt --editable .
	@touch $@

.venv/.dev: pyproject.toml constraints.txt shared/__init__.py | $(BIN)/python
	@echo "Installing Guarita and its development tools into .venv"
	@$(INSTALL) --constraint constraints.txt --editable '.[dev]'
	@touch $@ .venv/.runtime
