-- moongrid watch: plays a run in the terminal.
--
-- Earlier frames are remembered, which is how any rule can be stepped back.
local Palette = require "rule.palette"
local Screen = require "cli.display.screen"
local TerminalView = require "cli.display.terminal_view"
local core = require "core"
local errors = require "script.runtime.errors"
local frames = require "cli.display.frames"
local limits = require "cli.limits"
local options = require "cli.options"
local run = require "cli.commands.run"

---@class Command
local watch = {
  help = [[
Usage: moongrid watch RULE [FILE] [OPTION]...

Shows the first case of FILE, or of standard input, in the terminal, a step at a time. With
no input, that is the first of the rule's own levels, if it has any. If the rule fails, the
steps that led there can still be looked at.

  space        pause or play           + -         faster, slower
  right or .   a step forward          w a s d     pan (or k h j l)
  left or ,    a step back             0           the earliest step remembered
  q            quit

  --speed N        steps a second at first (default 4)
  --paused         start paused
  --level N|TITLE  use only that level of a pack, by its number from 1 or its title

--steps, --moves, --set, --seed, --no-header, --no-skip, --no-compile and --max-memory are as in
moongrid run, and --timeout is for each step.]],
  options = options.with_sim_flags {
    ["--speed"] = { read = options.between(1, 1024) },
    ["--paused"] = {},
  },
}

local MOST_FRAMES, MOST_CELLS, FASTEST = 10000, 1 << 28, 1024
local DRAW_EVERY_SECONDS, IDLE_SECONDS = 1 / 60, 0.25

---@class Viewer
---@field screen Screen
---@field view TerminalView
---@field definition Definition
---@field palette Palette
---@field history Frame[] from `first` to `last`
---@field first integer
---@field last integer
---@field at integer the frame on show
---@field cells integer in the history
---@field paused boolean
---@field speed number steps a second
---@field due number the time at which to show the next frame
---@field drawn number the time at which the screen was last drawn
---@field ending? string how the run ended, once it has
---@field failure? Error what ended it
---@field note? string what the rule printed last
local Viewer = {}
Viewer.__index = Viewer

---@param frame Frame
function Viewer:remember(frame)
  frame.layers = {}
  self.last, self.at = self.last + 1, self.last + 1
  self.history[self.last], self.cells = frame, self.cells + frame.codes:rows() * frame.codes:cols()
  while
    self.first < self.last and (self.last - self.first >= MOST_FRAMES or self.cells > MOST_CELLS)
  do
    local oldest = self.history[self.first].codes
    self.history[self.first], self.first, self.cells =
      nil, self.first + 1, self.cells - oldest:rows() * oldest:cols()
  end
end

---@param down integer
---@param right integer
---@return fun(self: Viewer)
local function pan(down, right)
  return function(self) self.view:pan(4 * down, 4 * right) end
end

---The action of each key. It gives true if the sim must take a step to make the next frame.
---@type table<string, fun(self: Viewer): boolean?>
local KEYS = {
  space = function(self)
    self.paused, self.due = not self.paused, core.now()
  end,
  ["."] = function(self)
    self.paused = true
    return self:forward()
  end,
  [","] = function(self)
    self.paused, self.at = true, math.max(self.at - 1, self.first)
  end,
  ["0"] = function(self)
    self.paused, self.at = true, self.first
  end,
  ["+"] = function(self) self.speed = math.min(self.speed * 2, FASTEST) end,
  ["-"] = function(self) self.speed = math.max(self.speed / 2, 0.25) end,
  w = pan(-1, 0),
  s = pan(1, 0),
  a = pan(0, -1),
  d = pan(0, 1),
  q = function(self)
    if self.failure then errors.raise(self.failure) end
    core.leave_screen()
    core.exit(0)
  end,
}
KEYS["="], KEYS.k, KEYS.j, KEYS.h, KEYS.l = KEYS["+"], KEYS.w, KEYS.s, KEYS.a, KEYS.d
KEYS.up, KEYS.down, KEYS.right, KEYS.left = KEYS["+"], KEYS["-"], KEYS["."], KEYS[","]
KEYS.closed = KEYS.q

---@return boolean needs_frame
function Viewer:forward()
  if self.at == self.last then return not self.ending end
  self.at = self.at + 1
  return false
end

function Viewer:draw()
  local state = self.at == self.last and self.ending
    or self.paused and "paused"
    or string.format("%g steps/s", self.speed)
  local status = frames.caption(self.history[self.at], self.definition) .. "  [" .. state .. "]"
  local help = self.note or "space pause  , . step  + - speed  w a s d pan  0 rewind  q quit"
  local screen = self.screen
  local text = self.failure and screen:wrap(select(2, limits.explain(self.failure)), "error") or {}
  table.insert(text, 1, screen:line(status))
  table.insert(text, screen:line(help))
  self.view:draw(self.history[self.at], self.palette, text)
  self.drawn = core.now()
end

---Shows frames and obeys keys, until the sim must take a step to make the next frame.
function Viewer:play()
  local stale = true
  while true do
    local playing = not self.paused and not (self.ending and self.at == self.last)
    local behind = playing and core.now() >= self.due
    local is_too_soon = behind and core.now() < self.drawn + DRAW_EVERY_SECONDS
    if stale and not is_too_soon and not self.screen:has_key() then self:draw() end
    local key = self.screen:read_key(
      playing and math.min(self.due - core.now(), IDLE_SECONDS) or IDLE_SECONDS
    )
    stale = key ~= nil or behind
    local action = key and KEYS[key.name:gsub("^shift%+", "")]
    if action and action(self) then return end
    if behind and not self.paused then
      self.due = math.max(self.due + 1 / self.speed, core.now() - IDLE_SECONDS)
      if self:forward() then return end
    end
  end
end

---@param runner Runner
---@param given table<string, any>
---@return Viewer
local function new_viewer(runner, given)
  local screen = Screen.open(1)
    or errors.refuse "watch needs a terminal; run --trace prints the steps as text" --[[@as Screen]]
  local viewer = {
    screen = screen,
    view = TerminalView.new(screen),
    definition = runner:definition(),
    palette = Palette.new(runner:definition()),
    history = {},
  }
  viewer.first, viewer.last, viewer.at, viewer.cells = 1, 0, 0, 0
  viewer.paused, viewer.speed, viewer.drawn = given.paused or false, given.speed or 4, 0
  viewer.due = core.now() + 1 / viewer.speed
  return setmetatable(viewer, Viewer)
end

---Other commands report a run that never settles as an error. Here it goes on playing, unless a
---move has been made.
---@param runner Runner
---@return boolean
local function advance(runner)
  local ok, result = errors.try(runner.advance, runner)
  if ok then return result end
  if result.kind ~= "endless" or runner:sim().turns > 0 then errors.raise(result) end
  runner:begin(math.maxinteger - runner:sim().steps)
  return runner:advance()
end

---@param runner Runner
---@param palette Palette
---@return Frame? frame nil once the run has ended
local function next_frame(runner, palette)
  return advance(runner) and frames.take(runner, palette) or nil
end

---@param given table<string, any>
---@param operands string[]
function watch.run(given, operands)
  given.no_skip = true
  local runner, start_next = run.open("watch", given, operands)
  start_next()
  local viewer = new_viewer(runner, given)
  errors.redirect(function(line) viewer.note = line end)
  runner:begin()
  local ok, result = true, frames.take(runner, viewer.palette) --[[@as any]]
  limits.lift()
  while ok and result do
    viewer:remember(result)
    viewer:play()
    ok, result = limits.try(given, viewer.definition.name, next_frame, runner, viewer.palette)
  end
  viewer.ending, viewer.failure = ok and (runner:outcome() or "the end") or "failed", result
  viewer:play()
end

return watch
