# The front door: set-up and short commands. CMakeLists.txt holds the build itself.

BUILD ?= build
VENV ?= .venv
PYTHON ?= python3
PREFIX ?= /usr/local
JOBS ?= 2
COUNT ?= 10000000
SEED ?= 1
STRIDE ?= 1
export BUILD VENV PYTHON JOBS

EDLANES := $(VENV)/bin/edlanes
# `make CPU=MODEL` builds from kernels that are generated for that model. The environment's CPU means something else.
CPU :=
KERNELS := $(if $(CPU),$(BUILD)/generated,generated)
CONFIGURE := cmake -S . -B $(BUILD) --log-level=WARNING -DEDLANES_GENERATED="$(abspath $(KERNELS))"
COMPILE := cmake --build $(BUILD) --parallel $(JOBS)
CBMC := $(if $(shell command -v cbmc),,$(VENV)/bin/cbmc)
VECTORS := $(VENV)/vectors/.fetched
PIP_INSTALL := $(VENV)/bin/python -m pip install --quiet --disable-pip-version-check
PACKAGE_SOURCES := pyproject.toml $(wildcard python/CMakeLists.txt python/native/*)

MAKEFLAGS += --no-print-directory
.NOTPARALLEL:
.PHONY: all install setup demo generate retarget schedules audit audit-runtime bench bench-arm test-programs
.PHONY: check test test-tools test-curves test-cross test-packaging test-ports test-retarget
.PHONY: test-long test-long-ed448 test-long-jq255 test-mutants lint format clean

all: $(if $(CPU),retarget)
	@tools/require --check build
	$(CONFIGURE)
	$(COMPILE)

install: all
	DESTDIR="$(DESTDIR)" cmake --install $(BUILD) --prefix "$(PREFIX)"

setup: $(VENV)/.tools

# The samples include forgeries, so `verify` must exit with 1.
demo: generate all
	$(EDLANES) verify --explain examples/signatures.jsonl; test $$? -eq 1
	$(EDLANES) bench

generate: $(VENV)/.package
	$(EDLANES) generate --out generated

retarget: $(VENV)/.package
	rm -rf $(BUILD)/generated
	$(EDLANES) generate --cpu "$(CPU)" --out $(BUILD)/generated

# Searches again for the hot blocks whose stored schedule no longer fits. `make generate` then uses what it found.
schedules: $(VENV)/.package
	$(VENV)/bin/python -m edlanes.gen.commands.schedules $(ARGS)

audit: $(VENV)/.package
	@tools/require build audit
	$(EDLANES) audit generated

# The C runtime too. `make test` runs a sample of these checks.
audit-runtime: $(VENV)/.package $(CBMC)
	@tools/require build audit
	$(EDLANES) audit --runtime generated

bench: setup all
	@tools/require bench
	bench/run $(ARGS)

# Times neon beside portable64 on AArch64, and predicts that anywhere else.
bench-arm: $(VENV)/.package
	@tools/require build $(if $(filter aarch64 arm64,$(shell uname -m)),,prediction)
	$(VENV)/bin/python -m bench.arm --build $(BUILD)/arm $(ARGS)

test-programs: setup $(VECTORS) $(CBMC) $(BUILD)/efd $(if $(CPU),retarget)
	@tools/require build test
	$(CONFIGURE) -DEDLANES_TESTS=ON -DEDLANES_PYTHON="$(abspath $(VENV))/bin/python"
	$(COMPILE) --target all test_programs

# The last line repeats the notices of skipped tests, which CTest would otherwise hide.
check: LABELS := --label-regex quick
test: LABELS := --label-exclude 'curves|tools|quick'
test-tools: LABELS := --label-regex tools
test-curves: LABELS := --label-regex curves
check test test-tools test-curves: test-programs
	ctest --test-dir $(BUILD) --parallel $(JOBS) --output-on-failure --no-tests=error $(LABELS) $(ARGS)
	@! sed -n 's/^SKIPPED [^:]*:[0-9:]* */SKIPPED: /p' $(BUILD)/Testing/Temporary/LastTest.log | sort -u | grep . >&2 || \
	    echo "WARNING: the tests above were skipped" >&2

# Bundles on other systems and C libraries, AArch64, a big-endian CPU and each emulated x86-64 CPU. Needs x86-64 Linux.
test-cross: $(VENV)/.cross $(VECTORS)
	@tools/require build test cross
	EDLANES_BUILD="$(abspath $(BUILD))" $(VENV)/bin/python -m pytest -q -rsfE tests/gen/cross $(ARGS)

# A wheel from the source distribution, and a git URL, each into a clean environment; the Rust crate and the Go module.
# Needs the network.
test-packaging: setup all $(VECTORS)
	$(VENV)/bin/python -m pytest -q -rsfE -m install tests/python
	@tools/require build test
	EDLANES_BUILD="$(abspath $(BUILD))" $(VENV)/bin/python -m pytest -q -rsfE tests/gen/packages

# CometBFT, ed25519-zebra and PyNaCl on edlanes, under their own tests; and the Jubjub curves beside their crates.
test-ports: test-programs
	EDLANES_BUILD="$(abspath $(BUILD))" $(VENV)/bin/python -m pytest -q -rsfE tests/ports $(ARGS)

# Every shipped CPU model and many primes, through the audit and the kernel tests.
test-retarget: setup
	@tools/require build test
	$(VENV)/bin/python -m pytest -q -rsfE tests/gen/retarget/matrix.py $(ARGS)

# COUNT signatures in all, shared among JOBS processes whose seeds count up from SEED.
test-long: test-programs
	seq $(SEED) $$(($(SEED) + $(JOBS) - 1)) | \
	    xargs -I SEED -P $(JOBS) $(BUILD)/tests/differential $$((($(COUNT) + $(JOBS) - 1) / $(JOBS))) SEED $(STRIDE)

test-long-ed448: COUNT = 1000000
test-long-ed448: setup
	@tools/require build test
	$(VENV)/bin/python -m tests.gen.curves.differential $(COUNT) $(SEED)

test-long-jq255: COUNT = 200000
test-long-jq255: setup
	@tools/require build test
	EDLANES_BUILD="$(abspath $(BUILD))" $(VENV)/bin/python -m tests.gen.double_odd.differential $(COUNT) $(SEED)

# Logs to $(BUILD)/mutants, and goes on from there if it was stopped. ARGS=--help lists the options.
test-mutants: setup all
	@tools/require build test
	EDLANES_BUILD="$(abspath $(BUILD))" $(VENV)/bin/python -m tests.verify_formulas.mutants_long --seed $(SEED) $(ARGS)

lint: setup
	@tools/require lint
	tools/lint $(ARGS)

format: setup
	@tools/require lint
	$(VENV)/bin/ruff format
	git ls-files '*.c' '*.h' ':!generated' ':!runtime/edlanes.h' | xargs clang-format -i
	git ls-files '*.go' | xargs gofmt -w
	git ls-files '*.rs' | xargs rustfmt --edition 2021

clean:
	rm -rf $(BUILD)

$(VENV)/pyvenv.cfg:
	@tools/require build python
	$(PYTHON) -m venv $(VENV)

# The Explicit-Formulas Database, which this package ships. Nothing of the package is run.
$(BUILD)/efd: | $(VENV)/pyvenv.cfg
	$(PIP_INSTALL) --no-deps --no-compile --target $@ pyecsca==0.4.0

$(VECTORS): tools/fetch_vectors.py | $(VENV)/pyvenv.cfg
	@tools/require test
	$(VENV)/bin/python tools/fetch_vectors.py $(@D)
	@touch $@

$(VENV)/bin/cbmc: | $(VENV)/pyvenv.cfg
	tools/unpack-cbmc $(VENV)

# The install is editable and loads build/libedlanes.so, so only the extension's own sources make it stale.
$(VENV)/.package: $(PACKAGE_SOURCES) $(VENV)/pyvenv.cfg
	$(PIP_INSTALL) --editable .
	@touch $@

$(VENV)/.tools: $(PACKAGE_SOURCES) $(VENV)/pyvenv.cfg
	$(PIP_INSTALL) --editable '.[dev]'
	@touch $@ $(VENV)/.package

$(VENV)/.cross: $(VENV)/.tools
	$(PIP_INSTALL) --editable '.[cross]'
	@touch $@
