-- Moongrid inside programs that have another Lua, or none.
local shell = require "spec.support.shell"

describe("another host:", function()
  local here = shell.scratch(before_each, after_each)
  local LIBRARY = shell.quoted(shell.build .. "/libmoongrid.so.0")
  local EXAMPLES = shell.quoted(shell.root .. "/scripts/examples/")
  -- These programs are not built to load a sanitized library.
  local it = shell.sanitized and pending or it

  for _, example in ipairs { "luajit %sembed_luajit.lua %s", "python3 %sembed.py %s" } do
    it(
      example:match "%S+" .. " runs its example",
      function()
        assert.equal("..E\n..B\nCDB\n4 removed\n", (here:output(example:format(EXAMPLES, LIBRARY))))
      end
    )
  end

  it("neither library exports or imports a name of Lua's", function()
    local names = here:output(("nm -D %s; nm -g %s/libmoongrid.a"):format(LIBRARY, shell.build))
    assert.matches("mg_engine_new", names)
    assert.not_matches(" lua", names)
  end)

  for _, lua in ipairs { "lua5.1", "lua5.3", "luajit" } do
    it(lua .. " is told that the module needs Lua 5.4", function()
      for _, name in ipairs { "moongrid", "moongrid.busted", "moongrid.luaunit" } do
        local command = "LUA_CPATH=%s/?.so %s -e 'print(pcall(require, %q))'"
        local out = here:output(command:format(shell.build, lua, name))
        assert.matches("^false\tmoongrid needs Lua 5.4, and this is an older", out)
      end
    end)
  end

  -- Debian has no Lua 5.5 yet, so Lua 5.4 is made to give that version.
  it("a later Lua is told so too", function()
    here:write(
      "host.c",
      [[
      #include <lauxlib.h>
      #include <lualib.h>
      static int version = 504;
      lua_Number lua_version(lua_State *L) { return version; }
      int main(void) {
        lua_State *L = luaL_newstate();
        luaL_openlibs(L);
        version = 505;
        return luaL_dostring(L, "print(pcall(require, 'moongrid'))");
      }]]
    )
    here:output "cc -rdynamic host.c $(pkg-config --cflags --libs lua5.4)"
    local out = here:output(("LUA_CPATH=%s/?.so ./a.out"):format(shell.build))
    assert.equal("false\tmoongrid needs Lua 5.4, and this is Lua 5.5\n", out)
  end)

  describe("in a German locale,", function()
    local GERMAN = "LOCPATH=$PWD LC_ALL=de_DE "
    local EXPECTED = "B,a,b true nil 1.5 2.5\n"

    before_each(function()
      here:output "localedef -i de_DE -f ISO-8859-1 ./de_DE"
      here:rule [[answer = function()
        local keys = {}
        for key in pairs { a = 1, B = 1, b = 1 } do keys[#keys + 1] = key end
        return table.concat(keys, ","), "B" < "a", tostring(("\xE4"):find "%a"), 1.5 .. "",
          ("%.1f"):format(2.5)
      end]]
    end)

    it("the library runs a rule as ever, and leaves the locale as it was", function()
      here:write(
        "host.py",
        [[
import ctypes as c, locale, sys
locale.setlocale(locale.LC_ALL, "")
mg, engine, rule, sim, text = c.CDLL(sys.argv[1]), c.c_void_p(), c.c_void_p(), c.c_void_p(), c.c_char_p()
assert mg.mg_engine_new(c.byref(engine), None) == 0
assert mg.mg_rule_load(c.byref(rule), engine, b"r.lua") == 0
assert mg.mg_sim_new_text(c.byref(sim), rule, b"1", None) == 0
assert mg.mg_sim_text(sim, b"answer", c.byref(text)) == 0
print(text.value.decode())
print(locale.str(0.5))]]
      )
      assert.equal(EXPECTED .. "0,5\n", (here:output(GERMAN .. "python3 host.py " .. LIBRARY)))
    end)

    it("so does the module", function()
      here:write(
        "host.lua",
        [[
        assert(os.setlocale "")
        local rule = require("moongrid").load "r.lua"
        print(rule:sim("1"):text())
        print((pcall(rule.sim, rule, "?")), 0.5)]]
      )
      assert.equal(EXPECTED .. "false\t0,5\n", (here:output(GERMAN .. shell.lua .. " host.lua")))
    end)
  end)
end)
