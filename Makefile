PYTHON ?= python3
BIN := .venv/bin
# Pinned here and not in pyproject.toml: the version that the tests and the figures were run with.
TORCH := torch==2.13.0
# With CPU_ONLY=1, Linux gets torch without its CUDA libraries.
TORCH_SOURCE := $(if $(CPU_ONLY),--index-url https://download.pytorch.org/whl/cpu)
# Processes that share the tests. WORKERS=0 runs them in pytest's own, as a debugger needs.
WORKERS ?= 2
# The release that `make bench` compares with.
BASELINE := 20e6509
# The page's linter and type checker. Only `make lint` needs them, or Node.
JS := tests/javascript
JS_BIN := $(JS)/node_modules/.bin

.PHONY: demo test test-tools chromium lint lint-page docs bench bench-jobs bench-peers

demo: .venv/.installed
	@[ ! -d .demo ] || $(BIN)/claimrank migrate --store .demo >/dev/null
	$(BIN)/claimrank index examples/patents.jsonl --store .demo
	$(BIN)/claimrank search --claim-file examples/claim.txt --before 2019-12-02 --top 5 --store .demo $(WITHOUT_TORCH)

# The models are exported with torch, which Intel Macs no longer get.
WITHOUT_TORCH = $(shell $(BIN)/python -c 'import importlib.util as i; i.find_spec("torch") or print("--no-rerank")')

test: test-tools
	$(BIN)/pytest --numprocesses $(WORKERS) --dist loadfile $(ARGS)

test-tools: .venv/.test-tools chromium

lint: .venv/.test-tools lint-page
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

lint-page: .venv/.installed $(JS)/node_modules/.installed
	$(JS_BIN)/eslint --config $(JS)/eslint.config.js plugin_api/web
	@mkdir -p $(JS)/generated
	$(BIN)/python $(JS)/schema.py > $(JS)/generated/schema.json
	$(JS_BIN)/openapi-typescript $(JS)/generated/schema.json --default-non-nullable=false --output $(JS)/generated/schema.d.ts
	$(JS_BIN)/tsc --project $(JS)

docs: .venv/.installed
	$(BIN)/python -m typer plugin_api.cli utils docs --name claimrank --title Commands > docs/commands.md

bench:
	$(MAKE) --no-print-directory bench-jobs
	$(MAKE) --no-print-directory bench-peers

bench-jobs: .venv/.test-tools .venv-baseline/.$(BASELINE)
	$(BIN)/python -m benchmarks.jobs .bench --baseline .venv-baseline/source \
		--baseline-python $(CURDIR)/.venv-baseline/bin/python $(ARGS)

bench-peers: .venv/.test-tools .venv-peers/.installed
	$(BIN)/python -m benchmarks.speed .bench --peers .venv-peers/bin/python

chromium:
	@command -v chromium >/dev/null || command -v chromium-browser >/dev/null || command -v google-chrome >/dev/null || { \
		[ "$$(id -u)" = 0 ] && command -v apt-get >/dev/null || { echo "The page's tests need Chromium or Chrome on PATH."; exit 1; }; \
		apt-get update -qq && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends chromium >/dev/null; }

# A new environment in the target's folder, with the pinned torch if this machine can have it.
define environment
$(PYTHON) -m venv $(@D)
$(@D)/bin/pip install $(TORCH_SOURCE) $(TORCH) || echo "$(TORCH) cannot be installed here. Going on with what pip chooses."
endef

.venv/.installed: pyproject.toml
	@$(PYTHON) -c 'import sys; sys.exit(sys.version_info < (3, 11) and "claimrank needs Python 3.11 or newer")'
	@echo "This downloads the Python packages into .venv, where they take about 1.5 GB."
	@echo "On Linux, torch brings about 3 GB of CUDA libraries too. Without a GPU, stop now and add CPU_ONLY=1."
	@echo "The first import and search then download two models, of 230 and 91 MB, from Hugging Face."
	$(environment)
	$(BIN)/pip install --editable .
	touch $@

.venv/.test-tools: .venv/.installed
	$(BIN)/pip install --quiet --no-compile --editable '.[test]'
	touch $@

$(JS)/node_modules/.installed: $(JS)/package.json
	@command -v npm >/dev/null || { echo "Checking the page needs Node 20.19 or newer, with npm on PATH."; exit 1; }
	cd $(JS) && npm install --no-package-lock --ignore-scripts --no-audit --no-fund
	touch $@

.venv-baseline/.$(BASELINE):
	rm -rf $(@D)
	$(environment)
	git archive --prefix=source/ $(BASELINE) | tar -x -C $(@D)
	$(@D)/bin/pip install --quiet --editable $(@D)/source
	touch $@

# The peers need a newer transformers than the ONNX export allows.
.venv-peers/.installed: benchmarks/peers.txt
	$(environment)
	$(@D)/bin/pip install --quiet --requirement benchmarks/peers.txt
	@# No peer needs it, and it fails to import beside a CPU-only torch.
	$(@D)/bin/pip uninstall --quiet --yes torchvision
	touch $@
