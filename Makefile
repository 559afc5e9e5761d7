PYTHON ?= python3
BIN := .venv/bin
SAM_BIN := $(CURDIR)/.venv-sam/bin
FILE ?= examples/snake-sample.in

# Nothing that make runs may reach an AWS account.
export AWS_ACCESS_KEY_ID := local
export AWS_SECRET_ACCESS_KEY := local
export AWS_DEFAULT_REGION := us-east-1
export AWS_EC2_METADATA_DISABLED := true
export SAM_CLI_TELEMETRY := 0
unexport AWS_PROFILE AWS_DEFAULT_PROFILE AWS_SESSION_TOKEN
# Without bytecode, each command that a test starts would be compiled anew.
unexport PYTHONDONTWRITEBYTECODE

.PHONY: demo test test-slow test-sam test-deploy lint bench fuzz sam-invoke docs examples pictures pins build-SolverFunction build-SweepFunction build-DropFunction

demo: .venv/installed
	@$(BIN)/puzzledrop submit examples/*.in
	@echo; echo "One whole result document:"
	@$(BIN)/puzzledrop submit --json examples/snake-sample.in | $(BIN)/python -m json.tool --indent 2

test: .venv/installed-dev
	$(BIN)/pytest -n 2 --dist worksteal

test-slow: .venv/installed-dev .venv-sam/installed
	PATH="$(SAM_BIN):$$PATH" $(BIN)/pytest -n 2 --dist loadfile -m slow -rP --show-capture=stdout

test-sam: .venv/installed-dev .venv-sam/installed
	PATH="$(SAM_BIN):$$PATH" $(BIN)/pytest -m sam --force-enable-socket

test-deploy: .venv-ministack/installed .venv/installed-dev .venv-sam/installed
	PATH="$(SAM_BIN):$$PATH" infra/loopback-only.sh $(BIN)/pytest -n 2 --dist loadfile -m deploy tests/deploy

lint: .venv/installed-dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports --no-cache
	$(BIN)/python -m infra.lint_template

bench: .venv/installed-dev .venv-lithops/installed
	@$(BIN)/python -m benchmarks

fuzz: .venv/installed-dev
	$(BIN)/pip install --quiet atheris==3.0.0
	$(BIN)/python -m tests.fuzz_reader -max_total_time=600

sam-invoke: .venv/installed .venv-sam/installed
	@PATH="$(SAM_BIN):$$PATH" $(BIN)/python -m infra.sam_local "$(FILE)"

docs: .venv/installed
	$(BIN)/python -m infra.option_reference > docs/reference/options.md

examples: .venv/installed
	made=$$(mktemp -d) && trap 'rm -r "$$made"' EXIT && \
	$(BIN)/puzzledrop generate treasure_map $$made && \
	$(BIN)/puzzledrop generate treasure_map $$made --count 1 && \
	$(BIN)/puzzledrop generate pet_snake $$made --count 1 && \
	cp $$made/loop-away-from-start.in examples/map-loop.in && \
	cp $$made/treasure_map-1-00001.in examples/map-100x100.in && \
	cp $$made/pet_snake-1-00001.in examples/snake-full-size.in

pictures: .venv/installed-dev
	$(BIN)/python -m infra.screenshot
	$(BIN)/puzzledrop show examples/map-loop.in --svg docs/reference/treasure-map.svg
	$(BIN)/puzzledrop show examples/snake-sample.in --part 2 --svg docs/reference/pet-snake.svg

# Needs uv. Keeps the pins that still fit; delete a file to renew all of its pins.
COMPILE := uv pip compile --quiet --universal --no-header --no-annotate
pins:
	$(COMPILE) --python-version 3.11 pyproject.toml --group dev -o requirements/dev.txt
	$(COMPILE) --python-version 3.11 requirements/sam.in -o requirements/sam.txt
	$(COMPILE) --python-version 3.11 requirements/lambda.in -c requirements/dev.txt -o requirements/lambda.txt
	$(COMPILE) --python-version 3.13 requirements/ministack.in -o requirements/ministack.txt
	$(COMPILE) --python-version 3.11 requirements/lithops.in -o requirements/lithops.txt

# `sam build` calls this.
build-SolverFunction build-SweepFunction build-DropFunction:
	@$(PYTHON) infra/check_python.py 3.11 pip
	@$(PYTHON) -m infra.build_bundle $(@:build-%=%) "$(ARTIFACTS_DIR)" "$(strip $(MAKEFILE_LIST))"

.venv/installed: pyproject.toml requirements/dev.txt
	@echo "Setting up .venv" >&2
	@$(PYTHON) infra/check_python.py 3.11 ensurepip
	@$(PYTHON) -m venv .venv
	@$(BIN)/pip install --quiet --constraint requirements/dev.txt --editable .
	@touch $@

.venv/installed-dev: .venv/installed
	$(BIN)/pip install --quiet --requirement requirements/dev.txt
	@touch $@

# Apart, because the SAM CLI pins other versions of the same libraries.
.venv-sam/installed: requirements/sam.txt
	@echo "Setting up .venv-sam" >&2
	@$(PYTHON) infra/check_python.py 3.11 ensurepip
	@$(PYTHON) -m venv .venv-sam
	@$(SAM_BIN)/pip install --quiet --requirement requirements/sam.txt
	@touch $@

# Only a benchmark uses Lithops.
.venv-lithops/installed: requirements/lithops.txt
	@echo "Setting up .venv-lithops" >&2
	@$(PYTHON) infra/check_python.py 3.11 ensurepip
	@$(PYTHON) -m venv .venv-lithops
	@.venv-lithops/bin/pip install --quiet --requirement requirements/lithops.txt
	@touch $@

# MiniStack runs the function on its own Python, so that must be Lambda's.
# The wheels are for `sam build`, which has no network in the tests. flit_core builds the example.
.venv-ministack/installed: requirements/ministack.txt requirements/lambda.txt examples/hungry-penguin/pyproject.toml
	@echo "Setting up .venv-ministack" >&2
	@python=$$($(PYTHON) -m infra.find_python) && \
		"$$python" infra/check_python.py 3.13 ensurepip && "$$python" -m venv --clear .venv-ministack
	@.venv-ministack/bin/pip install --quiet --requirement requirements/ministack.txt
	@.venv-ministack/bin/pip download --quiet --no-deps --only-binary :all: --platform any \
		--requirement requirements/lambda.txt 'flit_core>=3.11,<5' --dest .venv-ministack/wheels
	@touch $@
