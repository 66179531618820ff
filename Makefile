export NATTER_TOOLS ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/natter
# go.mod alone would let a newer Go build for a kernel that it no longer runs on.
export GOTOOLCHAIN ?= $(shell sed -n "s/^toolchain //p" go.mod)
export RAPID_SEED ?= 1
# The race detector would otherwise sleep for a second at the end of every process.
export GORACE ?= atexit_sleep_ms=0
export PYTHONDONTWRITEBYTECODE = 1
export ORT_DISABLE_TELEMETRY = 1

VERSION := $(shell git --git-dir=.git describe --tags --always --dirty 2>/dev/null || echo dev)
ROBOTS := $(addprefix bin/natter-linux-,386 arm arm64 amd64)
WEIGHTS := robot/ears/silero/weights/silero.bin
LISTEN ?= 127.0.0.1
# An optional folder of recordings, with its scorer.
EARS_CORPUS ?= ../shared/ears
# An optional folder of question sets. docs/inside/notes.md says where they are from.
NOTES_DATA ?= $(NATTER_TOOLS)/questions
# An optional folder of spoken wake words, and other speech. docs/inside/wake.md says where they are from.
WAKE_DATA ?= $(NATTER_TOOLS)/wake-recordings
SEEDS ?= 1 2 3

GO_BUILD = CGO_ENABLED=0 go build -trimpath -ldflags='-s -w -X natter/robot/app.Version=$(VERSION)' -o $@ ./robot/cmd/natter
# Many tests only wait for a room that runs in real time, so several fit on a core. make lint vets.
# The compiler, the linker and the unit tests are quicker when they seldom collect garbage.
GO_TEST = go test -count=1 -vet=off -p 6 -parallel 16 -toolexec 'env GOGC=400'
UNITS = go list ./... | grep -v /tools/e2e
# These packages start no goroutine and watch no clock. The race detector has nothing to find in them, and they can use idle moments.
PURE = '/(action|briefing|core|document|drivers|ears.*|home|labels|listen|schema|sim|text|turn|wake)$$'
# dsp's amd64 kernels are tested with these.
CONCURRENT = ./tools/check/conformance $$(go list ./robot/... | grep -Ev $(PURE))
# The ears and the codec start no goroutine, and the race detector makes them many times slower.
RACE = -race $(patsubst %,-gcflags=%=-race=false,natter/robot/ears/... natter/robot/audio/dsp github.com/pion/opus/...)
# All end-to-end tests run as 386, and these under the race detector too.
RACED ?= EachTransport|Operator|RecordingsReplay|DeadBridge
# On a crowded machine a lease lapses and an echo cannot be cancelled, and natter rightly says so. So these have it to themselves.
UNCROWDED = Wheels|ESP32|WorkedByHand|Walking|CannotMove|Eval|InterruptsANAO|ARoverIsInterrupted|DoctorMeasures|DoctorChecksTheSound|DoctorChecksALinuxBody
PY27 = $(NATTER_TOOLS)/py27/bin
PY3 = $(NATTER_TOOLS)/py3/bin
LINT = $(NATTER_TOOLS)/lint/bin
EARS_BENCH = PYTHONPATH=tools/bench/ears OPENBLAS_NUM_THREADS=1 $(NATTER_TOOLS)/peers/bin/python

.PHONY: build install weights check test test-live lint accuracy bench bench-ears bench-loop bench-motors bench-rover bench-wifi bench-realtime bench-memory bench-notes bench-wake bench-latency bench-eval bench-cleaning simulate soak train demo gateway dist deploy atom clean bin/natter $(ROBOTS)

build: bin/natter $(ROBOTS)

install: bin/natter
	@tools/release/install $<

weights: $(WEIGHTS)

$(WEIGHTS): tools/setup $(filter-out %_test.go,$(wildcard tools/release/weights/*.go))
	tools/setup silero
	GOOS= GOARCH= go run ./tools/release/weights $(NATTER_TOOLS)/silero/*.whl $(@D)

bin/natter: $(WEIGHTS)
	$(GO_BUILD)

# ARMv6 code runs on every Raspberry Pi.
$(ROBOTS): bin/natter-linux-%: $(WEIGHTS)
	GOOS=linux GOARCH=$* GOARM=6 $(GO_BUILD)
	@GOOS= GOARCH= go run ./tools/release/binaries $@

# Under -short, toolbox.Need skips each test that needs a program from tools/setup.
check: $(WEIGHTS)
	CGO_ENABLED=0 $(GO_TEST) -short $$($(UNITS))

test: $(WEIGHTS)
	tools/setup py27 py3 peers wake sdks mcp espeak sound ssh avr sqlite browser
	$(PY27)/python -m pytest -q -p no:cacheprovider bridge-py27
	$(PY3)/pytest -q -p no:cacheprovider tools/gateway
	GOGC=400 $(GO_TEST) $(RACE) $(CONCURRENT)
	$(GO_TEST) $(RACE) ./tools/e2e -run '$(RACED)'
	GOGC=400 GOARCH=386 $(GO_TEST) $$($(UNITS) | grep -Ev $(PURE))
	GOGC=400 GOARCH=386 nice -n 19 $(GO_TEST) $$($(UNITS) | grep -E $(PURE)) & \
	GOARCH=386 $(GO_TEST) ./tools/e2e -run '$(UNCROWDED)' && wait $$!
	GOARCH=386 $(GO_TEST) ./tools/e2e -skip 'FitInMemory|$(UNCROWDED)'

# Costs a little money. It skips each provider whose key is not in the environment.
test-live: $(WEIGHTS)
	tools/setup espeak
	go test -count=1 -v -parallel 1 ./tools/check/conformance -live

# golangci-lint's cache holds paths, so one that is shared with another checkout gives false findings.
lint: $(WEIGHTS)
	tools/setup py27 py3 lint page
	go mod tidy -diff
	GOLANGCI_LINT_CACHE="$(CURDIR)/out/lint-cache" $(LINT)/golangci-lint run
	CGO_ENABLED=0 GOOS=darwin go vet ./robot/cmd/natter
	CGO_ENABLED=0 GOOS=windows go vet ./robot/cmd/natter
	$(PY27)/flake8 bridge-py27 tools/standin/nao/py27 tools/bench/latency/plain examples
	$(LINT)/mypy --py2 --strict --cache-dir=/dev/null --ignore-missing-imports bridge-py27/*.py
	$(LINT)/mypy --py2 --strict --cache-dir=/dev/null --ignore-missing-imports tools/bench/latency/plain/naoqi.py
	$(LINT)/mypy --py2 --strict --cache-dir=/dev/null tools/standin/nao/py27/qi
	$(LINT)/mypy --py2 --strict --cache-dir=/dev/null examples/museum/museum/next_tour.py
	$(PY3)/ruff check
	$(PY3)/mypy --strict tools/standin/nao/standin tools/standin/nao/py3
	$(PY3)/mypy --strict robot/ears/silero/testdata robot/ears/wake/testdata
	$(PY3)/mypy --strict --config-file tools/gateway/pyproject.toml tools/gateway/gateway tools/gateway/converters
	$(PY3)/mypy --strict --config-file tools/bench/ears/mypy.ini tools/bench/ears/bench tools/bench/ears/peer tools/bench/ears/wakeword
	$(PY3)/mypy --strict --config-file tools/bench/latency/mypy.ini tools/bench/latency/peer
	$(PY3)/mypy --strict --config-file tools/train/mypy.ini tools/train/train
	cd robot/operator/cockpit && $(NATTER_TOOLS)/page/bin/biome lint --error-on-warnings
	$(LINT)/shellcheck .ci/run tools/check/atom/run tools/deploy tools/release/install tools/setup tools/gateway/serve tools/gateway/convert

# Only the default corpus may be missing, as it is beside a fresh clone.
ifeq ($(origin EARS_CORPUS)$(wildcard $(EARS_CORPUS)),file)
accuracy:
	@echo "SKIPPED: accuracy was not measured, as there is no corpus at $(EARS_CORPUS). Set EARS_CORPUS if it is elsewhere."
else
accuracy: bin/natter-linux-386
	tools/setup peers
	$(EARS_BENCH) -m bench.accuracy $< --corpus "$(EARS_CORPUS)" --seeds $(SEEDS)
endif

# Every table is printed, even if an earlier one misses a limit.
bench:
	$(MAKE) --keep-going bench-latency bench-ears bench-loop bench-motors bench-rover bench-wifi bench-realtime bench-memory bench-notes

bench-memory: $(WEIGHTS)
	tools/setup espeak sqlite
	GOARCH=386 $(GO_TEST) ./tools/e2e -run FitInMemory -v

bench-notes:
	GOARCH=386 go run ./tools/bench/notes -data "$(NOTES_DATA)"

bench-wake: bin/natter-linux-386
	tools/setup wake espeak sox
	GOARCH=386 go test ./robot/ears/wake -run NONE -bench Hear
	PYTHONPATH=tools/bench/ears OPENBLAS_NUM_THREADS=1 $(NATTER_TOOLS)/wake/bin/python -m wakeword $< --corpus "$(EARS_CORPUS)" --data "$(WAKE_DATA)" $(FLAGS)

bench-ears: bin/natter-linux-386
	tools/setup peers
	$(EARS_BENCH) -m bench bin/natter-linux-386 --corpus "$(EARS_CORPUS)"
	GOARCH=386 go test ./robot/ears -run NONE -bench SlowestFrame

bench-latency: bin/natter-linux-386
	tools/setup pipecat gateway py27 py3 espeak sound
	go run ./tools/bench/latency -natter $< -corpus "$(EARS_CORPUS)/corpus"

bench-loop bench-motors: bench-%: bin/natter-linux-386
	tools/setup py27 py3 espeak sound avr
	go run ./tools/bench/$* -natter bin/natter-linux-386 -corpus "$(EARS_CORPUS)/corpus"

bench-eval: bin/natter-linux-386
	tools/setup gateway avr espeak
	go run ./tools/bench/eval -natter $< -corpus "$(EARS_CORPUS)/corpus"

bench-cleaning: $(WEIGHTS)
	tools/setup gateway espeak
	go run ./tools/bench/cleaning -corpus "$(EARS_CORPUS)/corpus"

bench-rover: $(WEIGHTS)
	tools/setup espeak
	go test ./tools/bench/loop -v -run RoverPaths -timeout 1h -rover 15m -rover-corpus "$(abspath $(EARS_CORPUS))/corpus"

bench-wifi:
	tools/setup avr
	go test ./tools/standin/esp32 -run '^$$' -bench Stops -benchtime 20x

bench-realtime: bin/natter-linux-386
	tools/setup espeak
	go run ./tools/bench/realtime -natter bin/natter-linux-386

simulate:
	go run ./tools/check/sim

soak: bin/natter-linux-386
	tools/setup py27 py3 espeak sound avr
	go run ./tools/check/soak -natter $<

# Rewrites the speech network's weights. Its features include Silero's verdict.
train: $(WEIGHTS)
	tools/setup train espeak flite
	cd tools/train && $(abspath $(NATTER_TOOLS))/train/bin/python -m train $(abspath $(NATTER_TOOLS))/training --corpus $(abspath $(EARS_CORPUS))/corpus $(FLAGS)

ifeq ($(LIVE),1)
demo: bin/natter
	tools/setup gateway
	@# Not `go run`, which fails after Ctrl-C.
	go build -o bin/demo ./tools/demo
	bin/demo -natter $< -live -- $(FLAGS)
else ifeq ($(COCKPIT),1)
demo: bin/natter-linux-386
	tools/setup py27 py3 gateway
	go build -o bin/demo ./tools/demo
	bin/demo -natter $< -cockpit $(LISTEN)
else
demo: bin/natter-linux-386
	tools/setup py27 py3 gateway $(if $(BASE),avr)
	go run ./tools/demo -natter $< -base "$(BASE)" $(if $(BODY),-body "$(BODY)")
endif

gateway:
	tools/setup gateway
	tools/gateway/serve --host $(LISTEN)

dist: $(WEIGHTS)
	go run ./tools/release/dist -version $(VERSION)

deploy: $(ROBOTS)
	tools/deploy "$$HOST"

# Slow: boots a 32-bit kernel on an emulated Atom.
atom: $(WEIGHTS)
	tools/setup qemu espeak
	tools/check/atom/run

clean:
	rm -rf bin dist out
