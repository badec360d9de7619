# make           build the program, the Lua module and the C libraries in build/; installs nothing
# make run       build, and run an example of each rule
# make test      build, and run the tests
# make install   copy all that under PREFIX, or DESTDIR/PREFIX; make uninstall undoes it
# make dist      pack the source as a tarball; make rock, as a rock
# make bench     compare the rules with C, NumPy, Golly and plain Lua; make bench-quick, with C alone
# V=1 shows whole commands.
# The other checks are in scripts/checks.mk. They, run, test and bench install the packages that they
# lack, and say so first.

BUILD ?= build
CFLAGS ?= -O3 -g
OBJCOPY ?= objcopy
LUA ?= lua5.4
LUA_PACKAGE ?= lua5.4
LUA_CFLAGS ?= $(shell pkg-config --cflags $(LUA_PACKAGE))
TEXT_CFLAGS ?= $(shell pkg-config --cflags libutf8proc zlib)
TEXT_LIBS ?= $(shell pkg-config --libs libutf8proc zlib)
JSON_CFLAGS ?= $(shell pkg-config --cflags jansson)
JSON_LIBS ?= $(shell pkg-config --libs jansson)
PICTURE_CFLAGS ?= $(shell pkg-config --cflags libpng)
PICTURE_LIBS ?= $(shell pkg-config --libs libpng) -lgif

# Lua's library is looked for in LUA_LIBDIR, and then beside the interpreter. A static one comes first:
# calls into it are quicker, the program starts sooner, and libmoongrid can keep it to itself.
MACHINE := $(shell $(CC) -dumpmachine 2>/dev/null)
LUA_LIBDIR ?= $(shell pkg-config --silence-errors --variable=libdir $(LUA_PACKAGE))
LUA_PREFIX := $(abspath $(dir $(realpath $(shell command -v $(LUA))))..)
LUA_LIBRARY := $(firstword $(wildcard \
  $(foreach folder,$(LUA_LIBDIR) $(addprefix $(LUA_PREFIX)/,lib/$(subst -pc-,-,$(MACHINE)) lib64 lib), \
    $(foreach name,$(LUA_PACKAGE) lua54 lua-5.4 lua,$(folder)/lib$(name).a $(folder)/lib$(name).so))))
LUA_ARCHIVE = $(filter %.a,$(LUA_LIBRARY))
LUA_RPATH = $(patsubst %,-Xlinker -rpath=%,$(filter-out /usr/lib% /lib%,$(dir $(filter %.so,$(LUA_LIBRARY)))))
LUA_LIBS ?= $(or $(LUA_LIBRARY),$(shell pkg-config --libs $(LUA_PACKAGE))) $(LUA_RPATH) -lm -ldl

VERSION := $(shell sed -n 's/.*define MG_VERSION "\(.*\)"/\1/p' include/moongrid/grid.h)
ABI := 0

WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla
LANGUAGE = -std=c11 -D_GNU_SOURCE -Iinclude -Isrc $(patsubst -I%,-isystem %,$(LUA_CFLAGS) $(TEXT_CFLAGS) $(JSON_CFLAGS) $(PICTURE_CFLAGS))
LINKAGE := -fPIC -fno-plt -fno-semantic-interposition -fvisibility=hidden

# $(call show,VERB) starts a command, and prints a short line in its place. make -s prints neither.
SILENT := $(findstring s,$(firstword -$(MAKEFLAGS)))
QUIET := $(if $(filter 1,$(V)),,@)
show = $(if $(QUIET),@$(if $(SILENT),,printf '  %-5s %s\n' $(1) $@;))
COMPILE = $(call show,CC) $(CC) $(LANGUAGE) $(WARNINGS) $(LINKAGE) -MMD -MP $(CPPFLAGS) $(CFLAGS)
LINK = $(call show,LINK) $(CC) $(CFLAGS) -pthread $(LDFLAGS) -o $@ $(filter %.o,$^)

# The kernels are compiled once more for each instruction set, and one is chosen at run time.
AVX2_FLAGS := -DTARGET_AVX2 -mavx2 -mpopcnt -mbmi -mbmi2
AVX512_FLAGS := -DTARGET_AVX512 -mavx512f -mavx512bw -mavx512vl -mavx512vpopcntdq \
  -mavx512vbmi -mavx512vbmi2 -mpopcnt -mbmi -mbmi2
ifneq ($(filter x86_64-%,$(MACHINE)),)
VECTOR_OBJECTS := $(BUILD)/grid/kernels/avx2.o $(BUILD)/grid/kernels/avx512.o \
  $(BUILD)/grid/forms/word_avx2.o $(BUILD)/grid/forms/pair_avx2.o
endif

# $(call files,FOLDERS,PATTERN) searches those folders of src/, and the folders below them.
files = $(sort $(shell find $(addprefix src/,$(1)) -type f -path '$(2)'))
objects = $(patsubst src/%.c,$(BUILD)/%.o,$(call files,$(1),*.c))
SMALL_FORMS := $(addprefix $(BUILD)/grid/forms/,word.o pair.o word_avx2.o pair_avx2.o)
GRID_OBJECTS := $(call objects,grid) $(filter-out %_avx2.o,$(SMALL_FORMS)) $(VECTOR_OBJECTS)
FORMAT_OBJECTS := $(GRID_OBJECTS) $(call objects,format)
ENGINE_OBJECTS := $(FORMAT_OBJECTS) $(call objects,script sim) $(BUILD)/module/module.o \
  $(BUILD)/engine_files.o
MODULE_OBJECTS := $(ENGINE_OBJECTS) $(BUILD)/module/entry.o $(BUILD)/module_files.o
HOST_OBJECTS := $(ENGINE_OBJECTS) $(call objects,explore cli) $(BUILD)/command_files.o
EMBED_OBJECTS := $(ENGINE_OBJECTS) $(call objects,embed) $(BUILD)/embed_files.o
HOST_LIBS = $(LUA_LIBS) $(TEXT_LIBS) $(JSON_LIBS) $(PICTURE_LIBS)

LIBRARIES := moongrid moongrid-grid

.PHONY: all program run clean
.DELETE_ON_ERROR:
MAKEFLAGS += --no-print-directory

all: program $(foreach name,$(LIBRARIES),$(BUILD)/lib$(name).a $(BUILD)/lib$(name).so.$(ABI))

program: $(BUILD)/moongrid $(BUILD)/moongrid.so $(BUILD)/rules

$(BUILD)/moongrid: $(HOST_OBJECTS)
	$(LINK) $(HOST_LIBS)

# Not linked with Lua: the interpreter that loads it brings its own.
$(BUILD)/moongrid.so: $(BUILD)/moongrid-module.o src/module/exports.map
	$(LINK) -shared -Wl,--version-script=src/module/exports.map $(TEXT_LIBS) $(JSON_LIBS) -ldl

# Lua's names are weak in the module, so that a Lua that lacks some can load it and be told why not.
$(BUILD)/moongrid-module.o: $(MODULE_OBJECTS)
	$(call show,JOIN) $(CC) -r -nostdlib -o $@ $^
	$(QUIET)$(OBJCOPY) --wildcard --weaken-symbol='lua_*' --weaken-symbol='luaL_*' $@

# Each library is one object, whose inner names cannot clash with a program's. Lua's are among them,
# since the program may have another Lua.
$(BUILD)/libmoongrid.o: $(EMBED_OBJECTS) $(if $(LUA_ARCHIVE),$(BUILD)/private-lua.a)
$(BUILD)/libmoongrid-grid.o: $(GRID_OBJECTS)
$(LIBRARIES:%=$(BUILD)/lib%.o):
	$(call show,JOIN) $(CC) -r -nostdlib -o $@ $^
	$(QUIET)$(OBJCOPY) --localize-hidden --wildcard --localize-symbol='lua*' $@

# src/embed/lua_streams.c says why.
$(BUILD)/private-lua.a: $(LUA_ARCHIVE) $(BUILD)/.ready
	$(call show,COPY) $(OBJCOPY) $(foreach name,stdin stdout stderr,--redefine-sym $(name)=lua_$(name)) $< $@

LIBRARY_LUA_LIBS = $(if $(LUA_ARCHIVE),-lm -ldl,$(LUA_LIBS))
$(BUILD)/libmoongrid.so.$(ABI): NEEDED = $(LIBRARY_LUA_LIBS) $(TEXT_LIBS) $(JSON_LIBS)

$(BUILD)/lib%.so.$(ABI): $(BUILD)/lib%.o
	$(LINK) -shared -Wl,-soname,$(@F) -Wl,-Bsymbolic $(NEEDED)

$(BUILD)/lib%.a: $(BUILD)/lib%.o
	$(call show,AR) $(AR) rcs $@ $<

# All find the bundled rules beside themselves.
$(BUILD)/rules: | $(BUILD)/.ready
	$(call show,LN) ln -sfn "$$(realpath --relative-to=$(BUILD) rules)" $@

$(BUILD)/.ready: Makefile
	@scripts/packages.sh --check build
	@mkdir -p $(BUILD)
	@touch $@

$(BUILD)/%.o: src/%.c $(BUILD)/.ready
	@mkdir -p $(@D)
	$(COMPILE) -c -o $@ $<

$(BUILD)/grid/kernels/avx2.o: src/grid/kernels/kernels.c $(BUILD)/.ready
	@mkdir -p $(@D)
	$(COMPILE) $(AVX2_FLAGS) -c -o $@ $<

$(BUILD)/grid/kernels/avx512.o: src/grid/kernels/kernels.c $(BUILD)/.ready
	@mkdir -p $(@D)
	$(COMPILE) $(AVX512_FLAGS) -c -o $@ $<

# The primitives are compiled once more for each small form. Their loops go over a few planes, and
# only lose by being turned into vectors or calls of memcpy.
$(SMALL_FORMS): $(BUILD)/grid/forms/%.o: src/grid/forms/form.c $(BUILD)/.ready
	@mkdir -p $(@D)
	$(COMPILE) -DFORM_TABLE=form_$* -DSMALL_WORDS=$(if $(filter word%,$*),1,2) \
	  $(if $(filter %_avx2,$*),$(AVX2_FLAGS)) -fno-tree-vectorize -fno-builtin -c -o $@ $<

# The Lua files that are compiled in: the engine's in every binary, the rest only where they are used.
$(BUILD)/engine_files.c: $(call files,script rule sim,*.lua)
$(BUILD)/module_files.c: $(call files,testing,*.lua) $(wildcard src/module/*.lua)
$(BUILD)/command_files.c: $(call files,testing explore cli,*.lua) $(call files,cli,*/pages/*)
$(BUILD)/embed_files.c: $(call files,embed,*.lua)
$(patsubst %,$(BUILD)/%_files.c,engine module command embed): scripts/embed.lua scripts/strip_names.lua \
  | $(BUILD)/.ready
	$(call show,LUA) $(LUA) scripts/embed.lua $(basename $(@F)) $(filter src/%,$^) > $@

$(BUILD)/%_files.o: $(BUILD)/%_files.c
	$(COMPILE) -c -o $@ $<

run:
	@scripts/packages.sh build
	@$(MAKE) --silent program
	@scripts/examples.sh $(BUILD)/moongrid

clean:
	rm -rf $(BUILD)

include scripts/install.mk scripts/checks.mk
-include $(wildcard $(patsubst %.o,%.d,$(MODULE_OBJECTS) $(HOST_OBJECTS) $(EMBED_OBJECTS)) $(BUILD)/spec/*/*.d)
