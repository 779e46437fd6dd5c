PYTHON ?= python3
BIN := .venv/bin
# Pinned here and not in pyproject.toml: the version that the tests and the figures were run with.
TORCH := torch==2.13.0

.PHONY: demo test lint docs bench

demo: .venv/.installed
	$(BIN)/claimrank index examples/patents.jsonl --store .demo
	$(BIN)/claimrank search --claim-file examples/claim.txt --before 2019-12-02 --top 5 --store .demo

test: .venv/.test-tools
	@command -v chromium chromium-browser google-chrome >/dev/null || $(MAKE) --no-print-directory chromium
	$(BIN)/pytest $(ARGS)

lint: .venv/.test-tools
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

docs: .venv/.installed
	$(BIN)/python -m typer plugin_api.cli utils docs --name claimrank --title Commands > docs/commands.md

bench: .venv/.test-tools .venv-peers/.installed
	$(BIN)/python -m benchmarks.speed .bench --peers .venv-peers/bin/python

.PHONY: chromium
chromium:
	@[ "$$(id -u)" = 0 ] && command -v apt-get >/dev/null || { echo "The page's tests need Chromium or Chrome on PATH."; exit 1; }
	apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends chromium >/dev/null

.venv/.installed: pyproject.toml
	$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "claimrank needs Python 3.11 or newer")'
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet $(TORCH)
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/.test-tools: .venv/.installed
	$(BIN)/pip install --quiet --no-compile --editable '.[test]'
	touch $@

# The peers need a newer transformers than the ONNX export allows.
.venv-peers/.installed: benchmarks/peers.txt
	$(PYTHON) -m venv .venv-peers
	.venv-peers/bin/pip install --quiet $(TORCH) --requirement benchmarks/peers.txt
	@# No peer needs it, and it fails to import beside a CPU-only torch.
	.venv-peers/bin/pip uninstall --quiet --yes torchvision
	touch $@
