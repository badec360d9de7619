rockspec_format = "3.0"
package = "moongrid"
version = "0.2.0-1"
source = { url = "moongrid-0.2.0.tar.gz" }
description = {
  summary = "Grid simulations whose rules are short Lua scripts",
  detailed = "Tile games, cellular automata and contest simulations, on whole-grid primitives in C.",
}
supported_platforms = { "linux" }
dependencies = { "lua == 5.4" }
external_dependencies = {
  GIF = { header = "gif_lib.h" },
  JANSSON = { header = "jansson.h" },
  PNG = { header = "png.h" },
  UTF8PROC = { header = "utf8proc.h" },
  ZLIB = { header = "zlib.h" },
}
build = {
  type = "make",
  build_target = "program",
  install_target = "install-program",
  variables = {
    BUILD = "build/rock",
    CFLAGS = "$(CFLAGS) -O3",
    LUA = "$(LUA)",
    LUA_CFLAGS = "-I$(LUA_INCDIR)",
    LUA_LIBDIR = "$(LUA_LIBDIR)",
    BINDIR = "$(BINDIR)",
    MODULEDIR = "$(LIBDIR)",
    SHAREDIR = "$(LUADIR)/moongrid",
  },
}
