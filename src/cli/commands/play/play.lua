-- moongrid play: a person plays a rule's moves in the terminal.
local Interface = require "cli.commands.play.interface"
local Levels = require "cli.commands.play.levels"
local Screen = require "cli.display.screen"
local core = require "core"
local errors = require "script.runtime.errors"
local move_text = require "rule.move_text"
local options = require "cli.options"
local scenario_file = require "cli.commands.play.scenario_file"

---@class Command
local play = {
  help = [[
Usage: moongrid play RULE [FILE] [OPTION]...

Plays a rule's moves in the terminal, on the levels of FILE or of standard input. With neither, it
takes the rule's own pack, or else random boards. When the rule or the levels are saved, they are
loaded again and the moves are replayed. On quitting, it prints the moves for --moves.

  arrows       make a move, or move the cursor     u      undo
  space        choose the cell at the cursor       r      restart the level
  mouse        choose a cell, or drag it           n p    next level, previous level
  :            type a move                         h      ask for a hint
  tab          pick from the legal moves           ? q    list the keys, quit

  --level N|TITLE    start at that level of a pack, by its number from 1 or its title
  --moves LIST       start with these moves played
  --size ROWSxCOLS   play on random boards of this size (default 8x8)
  --kinds N          the kinds of tile on them, unless the rule decides (default 4)
  --goal COUNTER     what a hint raises when it finds no win
  --speed N          steps a second in a cascade (default 6)
  -o FILE            add what is played to FILE, as scenarios; it ends in .scenario.lua
  --timeout SECONDS  for each turn (default 5)

--set, --seed, --no-header, --no-skip, --no-compile and --max-memory are as in moongrid run.]],
  options = options.with_sim_flags {
    ["--size"] = { read = options.size },
    ["--kinds"] = { read = options.between(1, 1 << 20) },
    ["--goal"] = { read = options.text },
    ["--speed"] = { read = options.between(1, 1024) },
    ["-o"] = { read = options.text },
  },
}
play.options["--steps"] = nil

local TURN_SECONDS, STEPS_A_SECOND = 5, 6

local function refuse_without_terminal()
  errors.refuse "play needs a terminal; moongrid run --moves plays moves without one"
end

---@param given table<string, any>
---@param operands string[]
local function check_usage(given, operands)
  if #operands < 1 or #operands > 2 then
    errors.refuse "play takes a rule and at most one file; see moongrid play --help"
  end
  if operands[2] and (given.size or given.kinds) then
    errors.refuse "give a file, or --size and --kinds for random boards, not both"
  end
  if given.o then scenario_file.check_path(given.o) end
end

---@param text? string
---@return string[]
local function split_moves(text)
  local texts = {}
  for i, move in ipairs(move_text.list(text or "", errors.refuse)) do
    texts[i] = move_text.format(move, errors.refuse)
  end
  return texts
end

---If standard output is taken for the moves, the game is drawn on standard error.
---@param given table<string, any>
---@param operands string[]
function play.run(given, operands)
  check_usage(given, operands)
  local descriptor = core.is_terminal(1) and 1 or core.is_terminal(2) and 2
  if not descriptor then return refuse_without_terminal() end
  given.timeout, given.speed = given.timeout or TURN_SECONDS, given.speed or STEPS_A_SECOND
  local interface = Interface.new(Levels.read_request(given, operands), split_moves(given.moves))
  interface:run(Screen.open(descriptor, true) or refuse_without_terminal() --[[@as Screen]])
end

return play
