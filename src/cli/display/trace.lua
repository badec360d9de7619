-- run --trace and --trace-verbs: each step's board, and each verb's changes, on standard error.
local core = require "core"
local errors = require "script.runtime.errors"
local escape = require "cli.display.escape"
local frames = require "cli.display.frames"
local loader = require "rule.loader"
local proxy = require "script.runtime.proxy"
local vars = require "cli.display.vars"

local trace = {}

-- Every step up to this one is shown, even if it could be skipped.
local UNSKIPPED_STEPS, MOST_CELLS_LISTED, LARGEST_VAR = 1000, 12, 100

---@type string[]
local VERBS = {}
for name, primitive in pairs(core.primitives) do
  -- A trace lists the cells that changed, and `wrap` changes only the edges.
  if primitive.kind == "verb" and name ~= "wrap" then VERBS[#VERBS + 1] = name end
end

---@param runner Runner
---@param palette Palette
---@return fun(): boolean show gives whether the next step should be shown too, even if it repeats
function trace.steps(runner, palette)
  local previous = 0
  return function()
    local frame = frames.take(runner, palette)
    if frame.step > previous + 1 then
      errors.note(
        string.format(
          "steps %d to %d repeat those above, and are skipped; --no-skip shows them\n",
          previous + 1,
          frame.step - 1
        )
      )
    end
    previous = frame.step
    local caption, data = frames.caption(frame, runner:definition()), vars.data(runner, LARGEST_VAR)
    if data then caption = caption .. "  vars=" .. escape.json(data) end
    errors.note(caption .. "\n" .. palette:text(frame.codes) .. "\n")
    return frame.step < UNSKIPPED_STEPS
  end
end

---@param before moongrid.Grid
---@param after moongrid.Grid
---@return string? text nil if nothing changed
local function changes(before, after)
  if before == after then return nil end
  if before:rows() ~= after:rows() or before:cols() ~= after:cols() then
    return string.format("%dx%d becomes %dx%d", before:rows(), before:cols(), after:size())
  end
  local changed, listed = before:ne(after), {}
  for row, col in changed:cells() do
    if #listed == MOST_CELLS_LISTED then break end
    listed[#listed + 1] =
      string.format("(%d,%d) %s>%s", row, col, before:get(row, col), after:get(row, col))
  end
  local count = changed:count()
  return string.format(
    "%d cell%s: %s%s",
    count,
    count == 1 and "" or "s",
    table.concat(listed, " "),
    count > #listed and " ..." or ""
  )
end

---@type table<string, string[]>
local sources = {}

---"file:line: the code there"
---@return string
local function caller()
  local file, line = core.location():match "^(.*):(%d+): $"
  if not file then return "" end
  if not sources[file] then
    sources[file] = {}
    for text in ((loader.read(file) or "") .. "\n"):gmatch "[ \t]*([^\n]-)\r?\n" do
      table.insert(sources[file], text)
    end
  end
  return string.format("%s:%s: %s", file:match "[^/]*$", line, sources[file][tonumber(line)] or "")
end

---The grids that a verb may change, in order: the sim's own, then the receiver if it is not one.
---@param runner Runner
---@param receiver moongrid.Grid
---@return { name: string, grid: moongrid.Grid, before: moongrid.Grid }[]
local function watch_list(runner, receiver)
  local list = { { name = "board", grid = runner:sim().board } }
  for i, name in ipairs(runner:definition().layers) do
    list[i + 1] = { name = name, grid = runner:named_layers()[name] }
  end
  local is_listed = false
  for _, entry in ipairs(list) do
    is_listed = is_listed or rawequal(entry.grid, receiver)
  end
  if not is_listed then
    list[#list + 1] = { name = "a " .. core.kind(receiver), grid = receiver }
  end
  for _, entry in ipairs(list) do
    entry.before = entry.grid:copy()
  end
  return list
end

---Replaces each verb by one that reports what a script's call of it changed.
---@param runner Runner
function trace.verbs(runner)
  local traced = {}
  for _, name in ipairs(VERBS) do
    local verb = core.methods[name]
    traced[name] = function(self, ...)
      -- Level 2 is the C wrapper that `proxy.publish` adds, and level 3 is the verb's caller.
      local by_script = debug.getinfo(3, "S").source:find "^@"
      if core.quiet() or not by_script or not core.kind(self) then return verb(self, ...) end
      local list = watch_list(runner, self)
      local results, lines = table.pack(verb(self, ...)), { "  " .. caller() }
      for _, entry in ipairs(list) do
        local changed = changes(entry.before, entry.grid)
        lines[#lines + 1] = changed
          and string.format("    %s changed %s, %s", name, entry.name, changed)
      end
      errors.note(
        table.concat(lines, "\n") .. (lines[2] and "" or "\n    " .. name .. " changed nothing")
      )
      return table.unpack(results, 1, results.n)
    end
  end
  for name, verb in pairs(proxy.publish(traced)) do
    core.methods[name] = verb
  end
end

return trace
