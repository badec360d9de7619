// The little that finding rules and scenarios needs and Lua's library lacks. No rule can reach it.
#include "script/runtime/system.h"

#include <dirent.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>

// "folder", "file" or "other", and the size in bytes; or nil and a message.
static int core_file_kind(lua_State *L) {
  const char *path = luaL_checkstring(L, 1);
  struct stat about;
  if (stat(path, &about) != 0) return luaL_fileresult(L, 0, path);
  lua_pushstring(L, S_ISDIR(about.st_mode) ? "folder" : S_ISREG(about.st_mode) ? "file" : "other");
  lua_pushinteger(L, about.st_size);
  return 2;
}

// A string that differs after the file is written or replaced; nil if there is no file.
static int core_file_stamp(lua_State *L) {
  struct stat about;
  if (stat(luaL_checkstring(L, 1), &about) != 0) return 0;
  lua_pushfstring(L, "%I %I %I %I", (lua_Integer)about.st_ino, (lua_Integer)about.st_size,
                  (lua_Integer)about.st_ctim.tv_sec, (lua_Integer)about.st_ctim.tv_nsec);
  return 1;
}

static int core_real_path(lua_State *L) {
  const char *path = luaL_checkstring(L, 1);
  char real[PATH_MAX];
  if (!realpath(path, real)) return luaL_fileresult(L, 0, path);
  lua_pushstring(L, real);
  return 1;
}

// Runs under protection, so that the folder is closed even if Lua runs out of memory.
static int list_names(lua_State *L) {
  DIR *folder = lua_touserdata(L, 1);
  lua_newtable(L);
  lua_Integer count = 0;
  for (const struct dirent *entry; (entry = readdir(folder));) {
    if (entry->d_name[0] == '.') continue;
    lua_pushstring(L, entry->d_name);
    lua_rawseti(L, -2, ++count);
  }
  return 1;
}

// The names that are not hidden, in no order; or nil and a message.
static int core_list_folder(lua_State *L) {
  const char *path = luaL_checkstring(L, 1);
  DIR *folder = opendir(path);
  if (!folder) return luaL_fileresult(L, 0, path);
  lua_pushcfunction(L, list_names);
  lua_pushlightuserdata(L, folder);
  int status = lua_pcall(L, 1, 1, 0);
  closedir(folder);
  return status == LUA_OK ? 1 : lua_error(L);
}

const luaL_Reg system_functions[] = {
    {"file_kind", core_file_kind},
    {"file_stamp", core_file_stamp},
    {"real_path", core_real_path},
    {"list_folder", core_list_folder},
    {NULL, NULL},
};
