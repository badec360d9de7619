# The Makefile's tests and measurements, which docs/architecture.md describes. Each installs what it
# lacks first, and only then starts a make that looks for what was installed.

.PHONY: test check lint format sanitize threads browser golly fuzz cross installcheck
.PHONY: bench bench-quick bench-release scaling

BUSTED = MOONGRID_BUILD=$(BUILD) $(LUA) "$$(command -v busted)"
SANITIZE := -O1 -g -DMOONGRID_SANITIZE -fsanitize=address,undefined -fno-sanitize-recover=all

C_TESTS := grid_test large_test digests sim_test allocation_test moongrid_failing_malloc
FUZZERS := $(basename $(notdir $(wildcard spec/fuzz/*.c)))
FUZZ_RUNS ?= 30000

$(BUILD)/spec/%.o: spec/%.c $(BUILD)/.ready
	@mkdir -p $(@D)
	$(COMPILE) -c -o $@ $<

# It is also built for a processor for which there may be no zlib.
$(BUILD)/digests: $(filter-out %/gzip.o,$(FORMAT_OBJECTS))
$(BUILD)/grid_test $(BUILD)/large_test $(BUILD)/digests: $(BUILD)/%: $(BUILD)/spec/grid/%.o $(GRID_OBJECTS)
	$(LINK)

$(BUILD)/sim_test $(BUILD)/allocation_test: $(BUILD)/%: $(BUILD)/spec/embed/%.o $(EMBED_OBJECTS)
	$(LINK) $(HOST_LIBS)

$(BUILD)/moongrid_failing_malloc: $(BUILD)/spec/support/failing_malloc.o $(HOST_OBJECTS)
	$(LINK) -Wl,--wrap=malloc,--wrap=realloc $(HOST_LIBS)

$(addprefix $(BUILD)/fuzz_,$(FUZZERS)): $(BUILD)/fuzz_%: $(BUILD)/spec/fuzz/%.o $(ENGINE_OBJECTS) $(BUILD)/command_files.o
	$(LINK) -fsanitize=fuzzer $(HOST_LIBS)

test:
	@scripts/packages.sh build test
	@$(MAKE) check

check: all $(addprefix $(BUILD)/,$(C_TESTS))
	@LUA=$(LUA) scripts/test.sh $(BUILD)

sanitize:
	@scripts/packages.sh build test
	@MOONGRID_PRELOAD="$$($(CC) -print-file-name=libasan.so)" \
	  $(MAKE) check BUILD=$(BUILD)/sanitize CFLAGS="$(SANITIZE)"

# Without random addresses, since ThreadSanitizer cannot start under those of some kernels.
threads:
	@scripts/packages.sh build
	@$(MAKE) --silent $(BUILD)/threads/large_test BUILD=$(BUILD)/threads CFLAGS="-O1 -g -fsanitize=thread"
	@if setarch -R true 2>/dev/null; then fixed="setarch -R"; fi; \
	  TSAN_OPTIONS=halt_on_error=1 $$fixed $(BUILD)/threads/large_test threads

lint:
	@scripts/packages.sh build lint
	@for cc in gcc clang; do \
	  $(MAKE) --silent all $(addprefix $(BUILD)/strict-$$cc/,$(C_TESTS)) \
	    BUILD=$(BUILD)/strict-$$cc CC=$$cc CFLAGS="-O3 -Werror" || exit; \
	done
	@scripts/lint.sh $(BUILD)

format:
	@scripts/packages.sh lint
	@scripts/lint.sh $(BUILD) --mend

browser:
	@scripts/packages.sh build test browser
	@$(MAKE) --silent program
	@$(BUSTED) spec/browser

golly:
	@scripts/packages.sh build test golly
	@$(MAKE) --silent program
	@LUA_CPATH="$(BUILD)/?.so;;" $(BUSTED) spec/golly

fuzz:
	@scripts/packages.sh build fuzz
	@$(MAKE) --silent $(BUILD)/fuzz/rules $(addprefix $(BUILD)/fuzz/fuzz_,$(FUZZERS)) \
	  BUILD=$(BUILD)/fuzz CC=clang CFLAGS="$(SANITIZE) -fsanitize=fuzzer-no-link"
	@scripts/fuzz.sh $(BUILD)/fuzz $(FUZZ_RUNS) $(FUZZERS)

ARM := $(BUILD)/aarch64

cross:
	@scripts/packages.sh build cross
	@$(MAKE) --silent $(BUILD)/digests
	@$(MAKE) --silent $(ARM)/grid_test $(ARM)/digests \
	  BUILD=$(ARM) CC=aarch64-linux-gnu-gcc CFLAGS="-O3 -Werror" LDFLAGS=-static
	qemu-aarch64 $(ARM)/grid_test > $(ARM)/test.log || { grep -A1 '^not ok' $(ARM)/test.log; exit 1; }
	qemu-aarch64 $(ARM)/digests > $(ARM)/digests.txt
	$(BUILD)/digests | diff - $(ARM)/digests.txt

installcheck:
	@scripts/packages.sh build test installcheck
	@$(BUSTED) spec/install

bench:
	@scripts/packages.sh build test bench
	@$(MAKE) --silent program
	@CC="$(CC)" $(LUA) scripts/bench/bench.lua $(BUILD)
	@$(MAKE) bench-release

bench-quick:
	@scripts/packages.sh build bench
	@$(MAKE) --silent program
	@CC="$(CC)" $(LUA) scripts/bench/bench.lua --quick $(BUILD)

# The commit that `make bench` compares with. A copy of the source that has no history skips this.
RELEASE ?= 573f8fb
RELEASE_SOURCE = $(BUILD)/release-$(RELEASE)

bench-release:
	@scripts/packages.sh build bench
	@$(MAKE) --silent program
	@if ! git cat-file -e $(RELEASE) 2>/dev/null; then echo "Commit $(RELEASE) is not here to compare with."; \
	else mkdir -p $(RELEASE_SOURCE) && git archive $(RELEASE) | tar -x -C $(RELEASE_SOURCE) && \
	  $(MAKE) --silent -C $(RELEASE_SOURCE) program BUILD=build && \
	  $(LUA) scripts/bench/release.lua $(BUILD) $(RELEASE_SOURCE)/build; fi

scaling:
	@scripts/packages.sh build
	@$(MAKE) --silent program
	@$(LUA) scripts/bench/scaling.lua $(BUILD)
