PYTHON ?= python3
BIN := .venv/bin
PHOTOS := $(addprefix examples/photos/,lavender.jpg moon.jpg)

.PHONY: demo test gpu space picture lint lint-page

demo: .venv/installed
	$(BIN)/mmtg write --topic 妈妈六十岁生日 --images $(PHOTOS) --seed 0

test: .venv/installed
	OMP_NUM_THREADS=1 $(BIN)/pytest -q -rs -n 2 --dist loadfile

gpu: .venv/installed
	$(BIN)/pytest -q -rs -s tests/test_gpu.py

space: .venv/installed
	$(BIN)/pytest -q -s tests/installed_space.py

picture: .venv/installed
	$(BIN)/python scripts/demo_picture.py

lint-page:
	npx -y -p typescript@5 tsc --noEmit --checkJs --strict --noUnusedLocals --target esnext --module esnext src/mmtg/demo/page/main.js
	npx -y prettier@3 --print-width 120 --check src/mmtg/demo/page/*.js

# mypy and import-linter cannot follow the mapping of folders to packages, so they read an installed copy.
lint: .venv/installed
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	rm -rf build
	$(BIN)/pip install -q --no-deps --target build/site .
	cd build/site && ../../$(BIN)/mypy --config-file ../../setup.cfg --cache-dir ../../.mypy_cache mmtg
	cd build/site && ../../$(BIN)/lint-imports --no-cache --config ../../setup.cfg
	rm -rf build

.venv/installed: setup.cfg constraints.txt
	$(PYTHON) -m venv .venv
	$(BIN)/pip install -q -c constraints.txt -e '.[dev]'
	touch $@
