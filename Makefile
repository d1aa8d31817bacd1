# Each target does its own set-up. Choose an interpreter with: make demo PYTHON=python3.12
PYTHON ?= python3
WORKERS ?= 2
SPEECH ?= ../shared/data/speech
BIN := .venv/bin

.PHONY: demo test lint coverage mutants campaign bench

demo: .venv/.hawk
	$(BIN)/hawk demo

test: .venv/.tools
	@# Fetched first, since pytest would hide the progress bars.
	$(BIN)/python -m tests.cli.fetch_models
	$(BIN)/pytest -n $(WORKERS) --dist worksteal

lint: .venv/.tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

coverage: .venv/.tools
	$(BIN)/coverage run -m pytest --quiet tests/safety
	$(BIN)/coverage report

mutants: .venv/.tools
	rm -rf build/mutants
	nice $(BIN)/mutmut run --max-children $(WORKERS)
	$(BIN)/python -m tests.safety.survivors

campaign: .venv/.tools
	$(BIN)/python -m tests.campaign

bench: .venv/.tools
	$(BIN)/python -m benchmarks --speech "$(SPEECH)"

# Each stamp is written last, so a step that fails is tried again by the next run.
.venv/.created:
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11))' || { \
		echo "Hawk needs Python 3.11 or later, and $(PYTHON) is older or missing." \
			"Install one and name it: make $(MAKECMDGOALS) PYTHON=python3.11" >&2; exit 2; }
	$(PYTHON) -m venv --clear .venv
	@touch $@

.venv/.hawk: pyproject.toml .venv/.created
	$(BIN)/python -m pip install --editable .
	@touch $@

.venv/.tools: pyproject.toml .venv/.created
	$(BIN)/python -m pip install --editable '.[dev]'
	@touch .venv/.hawk $@
