local shell = require "spec.support.shell"

describe("an installed Moongrid", function()
  local here = shell.scratch(before_each, after_each)
  local LUA = shell.lua:gsub("'.-'", '"$PWD/usr/lib/lua/5.4/?.so;;"', 1)

  local function make(target)
    here:output(
      ("MAKEFLAGS= make -s -C %s -o all %s BUILD=%s DESTDIR=$PWD PREFIX=/usr"):format(
        shell.root,
        target,
        shell.build
      )
    )
  end

  before_each(function()
    make "install"
    here:write(
      "tests/a.scenario.lua",
      [[
      defaults { rule = "friends4", board = "AA\nAA" }
      scenario { name = "right", expect = { answer = 4 } }
      scenario { name = "wrong", expect = { board = "..\n.A" } }
      scenario { name = "open" }]]
    )
  end)

  it("finds its own rules, and can be removed", function()
    assert.matches(
      "/usr/share/moongrid/rules/life.lua",
      (here:output "usr/bin/moongrid rules life")
    )
    make "uninstall"
    assert.equal("", (here:output "find usr -type f"))
  end)

  it("says where its rules belong, if they are missing", function()
    here:output "rm -r usr/share/moongrid/rules"
    here:fails(2, "usr/bin/moongrid run life", "", "bundled rules are missing", "/usr/bin/rules")
    local _, err = here:fails(2, "moongrid run lief", "", "did you mean 'life'")
    assert.is_nil(err:find "missing")
  end)

  it("has docs whose links all lead somewhere", function()
    local links = 0
    for page in here:output("find usr/share/doc -name '*.md'"):gmatch "[^\n]+" do
      for target in here:read(page):gmatch "%]%(([%w./_-]+)[#)]" do
        here:output("test -e " .. page:gsub("[^/]*$", "") .. target)
        links = links + 1
      end
    end
    assert.is_true(links > 0)
  end)

  it("serves a user's Busted specs", function()
    here:write("spec/first_spec.lua", 'require("moongrid.busted").scenarios "tests"')
    here:write(
      "spec/second_spec.lua",
      [[
      require "moongrid.busted"
      local moongrid = require "moongrid"
      it("same", function() assert.board(".O", moongrid.grid "0 1", ".O")
        assert.is_not.board("#.", moongrid.mask ".#") end)
      it("differs", function() assert.board("1 20", moongrid.grid "1 3") end)]]
    )
    local status, out = here:run(LUA .. ' "$(command -v busted)"')
    assert.equal(1, status)
    assert.matches("2 successes / 2 failures / 0 errors / 1 pending", out)
    assert.matches("tests/a.scenario.lua:3: board: 1 cell differs", out)
    assert.matches("second_spec.lua:5: .*1 20 +1  3 +%.  ^", out)
  end)

  it("serves a user's LuaUnit suite", function()
    here:write(
      "test.lua",
      [[
      local helper, luaunit = require "moongrid.luaunit", require "luaunit"
      TestScenarios = helper.scenarios "tests"
      function TestSame() helper.assertBoard("AB", { "A B" }); helper.assertNotBoard("AB", "AC") end
      function TestDiffers() helper.assertBoard("AB", "AC") end
      os.exit(luaunit.LuaUnit.run())]]
    )
    local status, out = here:run(LUA .. " test.lua")
    assert.equal(2, status)
    assert.matches("2 successes, 2 failures, 1 skipped", out)
    assert.matches("test.lua:4: .*AC +AB +%.^", out)
  end)
end)
