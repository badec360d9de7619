-- Runs the examples in the README and the docs, in order, each page in a folder of its own.
--
--   ```lua that opens with "-- NAME.lua"   is saved as that file
--   other ```lua                           is run, with `moongrid` in scope
--   ```console                             is commands and their output; "$ cat FILE" also writes that file
--   ```picture                             is checked column by column
local moongrid = require "moongrid"
local pictures = require "spec.support.pictures"
local shell = require "spec.support.shell"

describe("the examples in", function()
  local here = shell.scratch(before_each, after_each)

  local check = {}

  function check.lua(code)
    local file = code:match "^%-%- ([%w_.]+%.lua)"
    if file then return here:write(file, code) end
    assert(load(code, "=example", "t", setmetatable({ moongrid = moongrid }, { __index = _G })))()
  end

  function check.console(text)
    for command, shown in (text .. "\0"):gsub("\n%$ ", "\n\0$ "):gmatch "%$ ([^\n]*)\n(.-)%z" do
      local file = command:match "^cat (%S+)$"
      if file and not here:read(file) then here:write(file, shown) end
      assert.equal(
        shown,
        (select(2, here:run("{ " .. command:gsub("lua5%.4", shell.lua) .. "; } 2>&1"))),
        command
      )
    end
  end

  function check.picture(text)
    for block in (text .. "\n"):gmatch "(.-\n)\n" do
      local inputs = {}
      for _, column in ipairs(pictures.columns(block)) do
        if column.heading:find "^%a+$" then
          inputs[column.heading] = column.text
        else
          assert.equal(
            column.text,
            pictures.words(pictures.result(column.heading, inputs)),
            column.heading
          )
        end
      end
    end
  end

  local function has_heading(text, anchor)
    for heading in ("\n" .. text):gmatch "\n#+ ([^\n]*)" do
      if heading:lower():gsub("[^%w _-]", ""):gsub(" ", "-") == anchor then return true end
    end
    return false
  end

  for _, page in ipairs(shell.list "README.md docs/*.md") do
    it(page .. " work, and its links lead somewhere", function()
      local text = shell.read(page)
      for kind, body in text:gmatch "\n```(%a*)\n(.-\n)```" do
        if check[kind] then check[kind](body) end
      end
      for target in text:gmatch "%]%(([%w./_-]+)[#)]" do
        assert.truthy(
          shell.list(page:gsub("[^/]*$", "") .. target)[1],
          page .. " links to " .. target
        )
      end
      for target, anchor in text:gmatch "%]%(([%w./_-]*)#([%w_-]+)%)" do
        local linked = target == "" and text or shell.read(page:gsub("[^/]*$", "") .. target)
        assert.is_true(has_heading(linked, anchor), page .. " links to " .. target .. "#" .. anchor)
      end
    end)
  end

  it("docs/api.md cover every method that editors are told of, and each exists", function()
    local manual, grid = shell.read "docs/api.md", moongrid.grid(1, 1)
    local fields =
      shell.read("src/module/types/moongrid.lua"):match "@class moongrid.Grid\n(.-)\n\n"
    for name in fields:gmatch "@field ([%w_]+)" do
      assert.is_function(grid[name])
      assert.truthy(manual:find("[`:]" .. name .. "%f[^%w_]"), name)
    end
  end)

  it("the README show the bundled rule as it is, but for its random boards", function()
    local shown = shell.read("README.md"):match "```lua\n%-%- [^\n]*\n(.-)```"
    local bundled = shell.read("rules/friends4.lua"):gsub("\n  generate = [^\n]*\n", "")
    assert.truthy(bundled:find(shown, 1, true))
  end)
end)
