PYTHON ?= python3
BIN := .venv/bin
PACKAGES := handfit.cli handfit.core handfit.generator handfit.grader

.PHONY: demo test lint bench
demo: .venv/installed
	$(BIN)/handfit demo

test: .venv/installed tests/browser/node_modules
	$(BIN)/pytest -n auto --dist loadfile

# Neither mypy nor import-linter can follow the mapping of this folder to the name handfit, so they get a link.
lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	links=$$(mktemp -d) && trap 'rm -r $$links' EXIT && ln -s "$(CURDIR)" $$links/handfit && cd $$links && \
	PYTHONPATH=$$links "$(CURDIR)/$(BIN)/lint-imports" "$(CURDIR)/pyproject.toml" --no-cache --no-logo && \
	MYPYPATH=$$links "$(CURDIR)/$(BIN)/mypy" --config-file "$(CURDIR)/pyproject.toml" --cache-dir "$(CURDIR)/.mypy_cache" \
	-m handfit -m handfit.__main__ $(PACKAGES:%=-p %)

bench: .venv/installed tests/browser/node_modules
	$(BIN)/python benchmarks/speed.py marking documents commands downloads forms browser scale
	$(BIN)/python benchmarks/accuracy.py
	$(BIN)/python benchmarks/moodle.py
	$(BIN)/python benchmarks/quizzes.py

.venv/installed: pyproject.toml requirements-dev.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --requirement requirements-dev.txt --editable .
	touch $@

tests/browser/node_modules: tests/browser/package.json
	@if command -v npm >/dev/null; then npm install --prefix tests/browser --no-package-lock --no-audit --no-fund && touch $@; \
	else echo "npm is not installed, so the browser tests will be skipped."; fi
