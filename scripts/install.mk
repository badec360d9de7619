# The Makefile's ways of handing Moongrid on, which docs/install.md describes.

.PHONY: install install-program uninstall dist rock rockspec

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
MODULEDIR ?= $(PREFIX)/lib/lua/5.4
SHAREDIR ?= $(PREFIX)/share/moongrid

COPY := install -D -m 644
MANUAL = $(DESTDIR)$(PREFIX)/share/man/man1/moongrid.1
COMPLETION = $(DESTDIR)$(PREFIX)/share/bash-completion/completions/moongrid
DOCS = $(DESTDIR)$(PREFIX)/share/doc/moongrid
HEADERS = $(DESTDIR)$(PREFIX)/include/moongrid
LIB = $(DESTDIR)$(LIBDIR)
SHARE = $(DESTDIR)$(SHAREDIR)

RULES = $(wildcard rules/*.lua rules/*/*.lua rules/*/levels.txt)

# The files outside docs/ that its pages link to are installed below the pages.
PAGES = $(wildcard docs/*.md)
PICTURES = $(filter-out %.md %.1,$(wildcard docs/*))
LINK_TARGETS = $$(grep -oh '][(]\.\./[[:alnum:]_./-]*' $(PAGES) | cut -c6-)
LINKED = $(sort $(shell find scripts/examples $(LINK_TARGETS) -type f))

install-program: program
	@case "$(BINDIR)" in /*) ;; *) echo "PREFIX must start with a slash; for ~, write \$$HOME" >&2; exit 1 ;; esac
	install -D $(BUILD)/moongrid "$(DESTDIR)$(BINDIR)/moongrid"
	$(COPY) $(BUILD)/moongrid.so "$(DESTDIR)$(MODULEDIR)/moongrid.so"
	for file in $(RULES); do $(COPY) $$file "$(SHARE)/$$file" || exit; done
	$(COPY) -t "$(SHARE)/types" src/module/types/moongrid*.lua

install: all install-program
	$(COPY) docs/moongrid.1 "$(MANUAL)"
	$(COPY) scripts/completion.bash "$(COMPLETION)"
	$(COPY) -t "$(DOCS)" $(PAGES) $(PICTURES)
	cd "$(DOCS)" && sed -i 's|](\.\./|](|g' $(notdir $(PAGES))
	for file in $(LINKED); do $(COPY) $$file "$(DOCS)/$$file" || exit; done
	$(COPY) -t "$(HEADERS)" include/moongrid/*.h
	set -e; for name in $(LIBRARIES); do \
	  $(COPY) -t "$(LIB)" $(BUILD)/lib$$name.a $(BUILD)/lib$$name.so.$(ABI); \
	  ln -sf lib$$name.so.$(ABI) "$(LIB)/lib$$name.so"; \
	  sed -e "s|@UP@|$$(realpath -ms --relative-to="$(LIBDIR)/pkgconfig" "$(PREFIX)")|" \
	    -e 's|@VERSION@|$(VERSION)|; s|@LUA_LIBS@|$(LIBRARY_LUA_LIBS)|' src/embed/$$name.pc.in | \
	    $(COPY) /dev/stdin "$(LIB)/pkgconfig/$$name.pc"; \
	done

remove = rm -f $(foreach file,$(notdir $(wildcard $(1))),"$(2)/$(file)")

# A user's own files in our folders stay.
uninstall:
	rm -f "$(DESTDIR)$(BINDIR)/moongrid" "$(DESTDIR)$(MODULEDIR)/moongrid.so" "$(MANUAL)" "$(COMPLETION)"
	rm -f $(foreach file,$(RULES),"$(SHARE)/$(file)")
	$(call remove,src/module/types/moongrid*.lua,$(SHARE)/types)
	$(call remove,include/moongrid/*.h,$(HEADERS))
	rm -f $(foreach file,$(notdir $(PAGES) $(PICTURES)) $(LINKED),"$(DOCS)/$(file)")
	rm -f $(foreach name,$(LIBRARIES),"$(LIB)/pkgconfig/$(name).pc" \
	  $(foreach ending,a so so.$(ABI),"$(LIB)/lib$(name).$(ending)"))
	for folder in "$(SHARE)" "$(HEADERS)" "$(DOCS)"; do \
	  [ ! -d "$$folder" ] || find "$$folder" -type d -empty -delete; \
	done

NAME := moongrid-$(VERSION)
ROCKSPEC := $(NAME)-1.rockspec
SOURCES := Makefile README.md $(ROCKSPEC) docs include rules scripts spec src \
  .busted .ci .clang-format .clang-tidy .gitignore .luacheckrc .luarc.json .stylua.toml

dist:
	@mkdir -p $(BUILD)
	tar -czf $(BUILD)/$(NAME).tar.gz --sort=name --owner=0 --group=0 --numeric-owner \
	  --transform 's|^|$(NAME)/|S' $(SOURCES)

# The rockspec again, with the source at URL.
rockspec: URL = file://$(abspath $(BUILD))/$(NAME).tar.gz
rockspec:
	@mkdir -p $(BUILD)
	sed 's|^source = .*|source = { url = "$(URL)" }|' $(ROCKSPEC) > $(BUILD)/$(ROCKSPEC)

rock: dist rockspec
	cd $(BUILD) && luarocks --lua-version=5.4 pack $(ROCKSPEC)
