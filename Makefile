# make          build build/moongrid and the Lua module build/moongrid.so; installs nothing
# make run      build, and run an example of each rule
# make test     build, and run the tests
# make lint     check format, lints, warnings and Lua types (make format mends the first)
# make sanitize run the tests under ASan and UBSan
# make browser  try the HTML pages in headless Chromium
# make bench    compare the rules with C, NumPy, Golly and plain Lua; make scaling, small boards with large
# make install  copy the program, the module and the rules under PREFIX; make uninstall undoes it
# Those from run to bench install the packages that they lack, and say so first.

BUILD ?= build
PREFIX ?= /usr/local
CFLAGS ?= -O3 -g
LUA ?= lua5.4
LUA_PACKAGE ?= lua5.4
LUA_CFLAGS ?= $(shell pkg-config --cflags $(LUA_PACKAGE))
JSON_CFLAGS ?= $(shell pkg-config --cflags jansson)
JSON_LIBS ?= $(shell pkg-config --libs jansson)
PICTURE_CFLAGS ?= $(shell pkg-config --cflags libpng)
PICTURE_LIBS ?= $(shell pkg-config --libs libpng) -lgif
# Calls into a static Lua are quicker, and the program starts sooner.
LUA_ARCHIVE = $(wildcard $(shell pkg-config --variable=libdir $(LUA_PACKAGE))/lib$(LUA_PACKAGE).a)
LUA_LIBS ?= $(if $(LUA_ARCHIVE),$(LUA_ARCHIVE) -lm -ldl,$(shell pkg-config --libs $(LUA_PACKAGE)))

WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla
LANGUAGE = -std=c11 -D_GNU_SOURCE -Iinclude -Isrc $(patsubst -I%,-isystem %,$(LUA_CFLAGS) $(JSON_CFLAGS) $(PICTURE_CFLAGS))
COMPILE = $(CC) $(LANGUAGE) $(WARNINGS) -fPIC -fno-plt -fvisibility=hidden -MMD -MP $(CPPFLAGS) $(CFLAGS)

# The kernels are compiled once more for each instruction set, and one is chosen at run time.
AVX2_FLAGS := -DTARGET_AVX2 -mavx2 -mpopcnt
AVX512_FLAGS := -DTARGET_AVX512 -mavx512f -mavx512bw -mavx512vl -mavx512vpopcntdq \
  -mavx512vbmi -mavx512vbmi2 -mpopcnt
ifneq ($(filter x86_64-%,$(shell $(CC) -dumpmachine 2>/dev/null)),)
VECTOR_OBJECTS := $(BUILD)/grid/kernels-avx2.o $(BUILD)/grid/kernels-avx512.o
endif

objects = $(patsubst src/%.c,$(BUILD)/%.o,$(wildcard $(1)))
GRID_OBJECTS := $(call objects,src/grid/*.c) $(VECTOR_OBJECTS)
ENGINE_OBJECTS := $(GRID_OBJECTS) $(BUILD)/engine_files.o \
  $(call objects,src/format/*.c src/script/*.c src/sim/*.c src/module/module.c)
HOST_OBJECTS := $(call objects,src/cli/*.c) $(BUILD)/command_files.o

.PHONY: all run test check lint format sanitize browser bench scaling install uninstall clean
.DELETE_ON_ERROR:

all: $(BUILD)/moongrid $(BUILD)/moongrid.so $(BUILD)/rules

$(BUILD)/moongrid: $(ENGINE_OBJECTS) $(HOST_OBJECTS)
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(LUA_LIBS) $(JSON_LIBS) $(PICTURE_LIBS)

# Not linked with Lua: the interpreter that loads it brings its own.
$(BUILD)/moongrid.so: $(ENGINE_OBJECTS) $(BUILD)/module/entry.o
	$(CC) $(CFLAGS) $(LDFLAGS) -shared -o $@ $^ $(JSON_LIBS) -ldl

# Both find the bundled rules beside themselves.
$(BUILD)/rules: | $(BUILD)/.ready
	ln -sfn "$$(realpath --relative-to=$(BUILD) rules)" $@

$(BUILD)/.ready:
	@scripts/packages.sh --check build
	@mkdir -p $(addprefix $(BUILD)/,grid format script sim module cli)
	@touch $@

$(BUILD)/%.o: src/%.c Makefile | $(BUILD)/.ready
	$(COMPILE) -c -o $@ $<

$(BUILD)/grid/kernels-avx2.o: src/grid/kernels.c Makefile | $(BUILD)/.ready
	$(COMPILE) $(AVX2_FLAGS) -c -o $@ $<

$(BUILD)/grid/kernels-avx512.o: src/grid/kernels.c Makefile | $(BUILD)/.ready
	$(COMPILE) $(AVX512_FLAGS) -c -o $@ $<

$(BUILD)/engine_files.c: $(wildcard src/script/*.lua src/sim/*.lua src/module/*.lua)
$(BUILD)/command_files.c: $(wildcard src/cli/*.lua src/cli/pages/*)
$(BUILD)/engine_files.c $(BUILD)/command_files.c: scripts/embed.lua | $(BUILD)/.ready
	@$(LUA) scripts/embed.lua $(basename $(@F)) $(filter src/%,$^) > $@

$(BUILD)/%_files.o: $(BUILD)/%_files.c
	$(COMPILE) -c -o $@ $<

$(BUILD)/core_test: spec/core_test.c $(GRID_OBJECTS)
	$(COMPILE) $(LDFLAGS) -o $@ $(filter %.c %.o,$^)

# These install first, and only then start a make that looks for what was installed.
run:
	@scripts/packages.sh build
	@$(MAKE) --no-print-directory --silent all
	@scripts/examples.sh $(BUILD)/moongrid

test:
	@scripts/packages.sh build test
	@$(MAKE) --no-print-directory check

check: all $(BUILD)/core_test
	@LUA=$(LUA) scripts/test.sh $(BUILD)

sanitize:
	@scripts/packages.sh build test
	@MOONGRID_PRELOAD="$$($(CC) -print-file-name=libasan.so)" $(MAKE) --no-print-directory check \
	  BUILD=$(BUILD)/sanitize CFLAGS="-O1 -g -DMOONGRID_SANITIZE -fsanitize=address,undefined -fno-sanitize-recover=all"

lint:
	@scripts/packages.sh build lint
	@$(MAKE) --no-print-directory --silent all $(BUILD)/strict/core_test BUILD=$(BUILD)/strict CFLAGS="-O3 -Werror"
	@scripts/lint.sh $(BUILD)

format:
	@scripts/packages.sh lint
	@scripts/lint.sh $(BUILD) --mend

browser:
	@scripts/packages.sh build test browser
	@$(MAKE) --no-print-directory --silent all
	@MOONGRID_BUILD=$(BUILD) $(LUA) "$$(command -v busted)" spec/browser

bench:
	@scripts/packages.sh build test bench
	@$(MAKE) --no-print-directory --silent all
	@CC="$(CC)" $(LUA) scripts/bench/bench.lua $(BUILD)

scaling:
	@scripts/packages.sh build
	@$(MAKE) --no-print-directory --silent all
	@$(LUA) scripts/bench/scaling.lua $(BUILD)

SHARE = $(DESTDIR)$(PREFIX)/share/moongrid

install: all
	install -D $(BUILD)/moongrid "$(DESTDIR)$(PREFIX)/bin/moongrid"
	install -D -m 644 $(BUILD)/moongrid.so "$(DESTDIR)$(PREFIX)/lib/lua/5.4/moongrid.so"
	find rules -name '*.lua' -exec install -D -m 644 {} "$(SHARE)/{}" ';'
	install -D -m 644 -t "$(SHARE)/types" src/module/types/moongrid*.lua

uninstall:
	rm -f "$(DESTDIR)$(PREFIX)/bin/moongrid" "$(DESTDIR)$(PREFIX)/lib/lua/5.4/moongrid.so"
	rm -rf "$(SHARE)"

clean:
	rm -rf $(BUILD)

-include $(patsubst %.o,%.d,$(ENGINE_OBJECTS) $(HOST_OBJECTS) $(BUILD)/module/entry.o)
