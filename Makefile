# A thin front for the presets in CMakePresets.json.
VENV := build/venv
BIN := $(CURDIR)/$(VENV)/bin
PYTEST := $(BIN)/python -m pytest -p no:cacheprovider -n auto
SOURCES = $(shell find include src cli python tests fuzz bench examples -name '*.[ch]')
# Python is not built with the sanitizer, so its runtime must come first, and it leaks by design.
WITH_ASAN = ASAN_OPTIONS=detect_leaks=0 \
	LD_PRELOAD="$(shell gcc -print-file-name=libasan.so) $(shell gcc -print-file-name=libstdc++.so.6)"

# $(call build,PRESET,FOLDER)
build = cmake --preset $(1) $(3) >/dev/null && cmake --build $(2)
with_python = -DEVENHAND_PYTHON=ON -DPython_EXECUTABLE=$(BIN)/python
unit_tests = ctest --test-dir $(1) -j 2 --output-on-failure

.PHONY: all demo test lint format test-release test-sanitize test-threads test-coverage test-fuzz \
	test-arm64 fuzz bench docs wheel install clean
.NOTPARALLEL:

all:
	@$(call build,release,build)

demo:
	@tools/install-packages build
	@$(MAKE) -s all
	@awk -f examples/loans.awk > build/loans.csv
	@printf '\nAuditing build/loans.csv. It is synthetic: examples/loans.awk made it up.\n\n'
	build/evenhand audit build/loans.csv --facet sex --label approved --positive yes

test: lint test-release test-sanitize test-threads test-coverage test-fuzz

$(VENV)/installed: pyproject.toml tools/install-packages
	tools/install-packages test
	python3 -m venv $(VENV)
	$(BIN)/pip install -q --upgrade pip
	$(BIN)/pip install -q --no-compile --group test
	touch $@

lint: $(VENV)/installed
	clang-format --dry-run -Werror $(SOURCES)
	$(BIN)/ruff format --check .
	$(BIN)/ruff check .
	$(BIN)/mypy
	@$(call build,test,build,$(with_python))
	tools/tidy

format: $(VENV)/installed
	clang-format -i $(SOURCES)
	$(BIN)/ruff format .

test-release: $(VENV)/installed
	@$(call build,test,build,$(with_python))
	$(call unit_tests,build)
	PYTHONPATH=$(CURDIR)/build/site $(PYTEST)

# Workbooks are left out, since their reader's memory limit leaves the sanitizer no room.
test-sanitize: $(VENV)/installed
	@$(call build,sanitize,build/sanitize,$(with_python))
	$(call unit_tests,build/sanitize)
	EVENHAND_BUILD=$(CURDIR)/build/sanitize $(PYTEST) tests/cli
	PYTHONPATH=$(CURDIR)/build/sanitize/site $(WITH_ASAN) $(PYTEST) tests/python/test_frames.py \
		tests/python/test_sources.py -k 'not (xlsx or workbook or sheet or far_cell)'

test-threads: $(VENV)/installed
	@$(call build,threads,build/threads)
	$(call unit_tests,build/threads) -E faults
	EVENHAND_BUILD=$(CURDIR)/build/threads $(PYTEST) tests/cli -k 'thread or same_bytes'

test-coverage: $(VENV)/installed
	@$(call build,coverage,build/coverage,$(with_python))
	@find build/coverage -name '*.gcda' -delete
	$(call unit_tests,build/coverage)
	EVENHAND_BUILD=$(CURDIR)/build/coverage PYTHONPATH=$(CURDIR)/build/coverage/site \
		$(PYTEST) tests/cli $(addprefix tests/python/test_,frames.py sources.py api.py clarify.py)
	$(BIN)/gcovr build/coverage --txt build/coverage/branches.txt

test-fuzz: $(VENV)/installed
	@$(call build,fuzz,build/fuzz)
	fuzz/run '-seed=1 -runs=3000'

fuzz:
	@$(call build,fuzz,build/fuzz)
	fuzz/run -max_total_time=600

test-arm64: $(VENV)/installed
	tools/install-packages arm64
	tools/fetch-arm64
	@$(call build,arm64,build/arm64)
	$(call unit_tests,build/arm64) -E faults
	EVENHAND_BUILD=$(CURDIR)/build/arm64 \
		EVENHAND_EMULATOR='qemu-aarch64 -L $(CURDIR)/build/arm64/root' $(PYTEST) tests/cli

bench: $(VENV)/installed
	$(BIN)/pip install -q --upgrade --group peers
	@$(call build,release,build,$(with_python)) --target all timed_call
	PYTHONPATH=$(CURDIR)/build/site $(BIN)/python bench/run.py $(SUITES)

docs: all
	build/evenhand explain all -o docs/measures.md
	build/evenhand help options > docs/options.md

wheel: $(VENV)/installed
	tools/build-wheel $(BIN) dist

install: all
	cmake --install build $(if $(PREFIX),--prefix $(PREFIX))

clean:
	rm -rf build dist
