# make           build the program, the Lua module and the C libraries in build/; installs nothing
# make run       build, and run an example of each rule
# make test      build, and run the tests
# make install   copy all that under PREFIX, or DESTDIR/PREFIX; make uninstall undoes it
# make dist      pack the source as a tarball; make rock, as a rock
# make bench     compare the rules with C, NumPy, Golly and plain Lua; make bench-quick, with C alone
# The other checks are in scripts/checks.mk. They, run, test and bench install the packages that they
# lack, and say so first.

BUILD ?= build
CFLAGS ?= -O3 -g
OBJCOPY ?= objcopy
LUA ?= lua5.4
LUA_PACKAGE ?= lua5.4
LUA_CFLAGS ?= $(shell pkg-config --cflags $(LUA_PACKAGE))
JSON_CFLAGS ?= $(shell pkg-config --cflags jansson)
JSON_LIBS ?= $(shell pkg-config --libs jansson)
PICTURE_CFLAGS ?= $(shell pkg-config --cflags libpng)
PICTURE_LIBS ?= $(shell pkg-config --libs libpng) -lgif
LUA_SHARED_LIBS ?= $(shell pkg-config --libs $(LUA_PACKAGE))
# Calls into a static Lua are quicker, and the program starts sooner.
LUA_ARCHIVE = $(wildcard $(shell pkg-config --variable=libdir $(LUA_PACKAGE))/lib$(LUA_PACKAGE).a)
LUA_LIBS ?= $(if $(LUA_ARCHIVE),$(LUA_ARCHIVE) -lm -ldl,$(LUA_SHARED_LIBS))

VERSION := $(shell sed -n 's/.*define MG_VERSION "\(.*\)"/\1/p' include/moongrid/grid.h)
ABI := 0

WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla
LANGUAGE = -std=c11 -D_GNU_SOURCE -Iinclude -Isrc $(patsubst -I%,-isystem %,$(LUA_CFLAGS) $(JSON_CFLAGS) $(PICTURE_CFLAGS))
LINKAGE := -fPIC -fno-plt -fno-semantic-interposition -fvisibility=hidden
COMPILE = $(CC) $(LANGUAGE) $(WARNINGS) $(LINKAGE) -MMD -MP $(CPPFLAGS) $(CFLAGS)
LINK = $(CC) $(CFLAGS) $(LDFLAGS) -o $@ $(filter %.o,$^)

# The kernels are compiled once more for each instruction set, and one is chosen at run time.
AVX2_FLAGS := -DTARGET_AVX2 -mavx2 -mpopcnt -mbmi -mbmi2
AVX512_FLAGS := -DTARGET_AVX512 -mavx512f -mavx512bw -mavx512vl -mavx512vpopcntdq \
  -mavx512vbmi -mavx512vbmi2 -mpopcnt -mbmi -mbmi2
ifneq ($(filter x86_64-%,$(shell $(CC) -dumpmachine 2>/dev/null)),)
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
HOST_LIBS = $(LUA_LIBS) $(JSON_LIBS) $(PICTURE_LIBS)

LIBRARIES := moongrid moongrid-grid

.PHONY: all program run clean
.DELETE_ON_ERROR:
MAKEFLAGS += --no-print-directory

all: program $(foreach name,$(LIBRARIES),$(BUILD)/lib$(name).a $(BUILD)/lib$(name).so.$(ABI))

program: $(BUILD)/moongrid $(BUILD)/moongrid.so $(BUILD)/rules

$(BUILD)/moongrid: $(HOST_OBJECTS)
	$(LINK) $(HOST_LIBS)

# Not linked with Lua: the interpreter that loads it brings its own.
$(BUILD)/moongrid.so: $(MODULE_OBJECTS) src/module/exports.map
	$(LINK) -shared -Wl,--version-script=src/module/exports.map $(JSON_LIBS) -ldl

$(BUILD)/libmoongrid.a $(BUILD)/libmoongrid.so.$(ABI): $(EMBED_OBJECTS)
$(BUILD)/libmoongrid-grid.a $(BUILD)/libmoongrid-grid.so.$(ABI): $(GRID_OBJECTS)
$(BUILD)/libmoongrid.so.$(ABI): NEEDED = $(LUA_SHARED_LIBS) $(JSON_LIBS) -ldl

$(BUILD)/lib%.so.$(ABI):
	$(LINK) -shared -Wl,-soname,$(@F) -Wl,-Bsymbolic $(NEEDED)

# As one object, whose inner names cannot clash with a program's.
$(BUILD)/lib%.a:
	$(CC) -r -nostdlib -o $(@:.a=.o) $^
	$(OBJCOPY) --localize-hidden $(@:.a=.o)
	$(AR) rcs $@ $(@:.a=.o)

# All find the bundled rules beside themselves.
$(BUILD)/rules: | $(BUILD)/.ready
	ln -sfn "$$(realpath --relative-to=$(BUILD) rules)" $@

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
	@$(LUA) scripts/embed.lua $(basename $(@F)) $(filter src/%,$^) > $@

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
