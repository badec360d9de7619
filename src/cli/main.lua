-- Picks the subcommand, and turns whatever it raises into a message and an exit status.
local core = require "core"
local errors = require "script.runtime.errors"
local limits = require "cli.limits"
local options = require "cli.options"
local sandbox = require "script.sandbox.sandbox"

local HELP = [[
Moongrid runs grid simulations whose rules are short Lua scripts.

Usage:
  moongrid run RULE [FILE]    run a rule on a board, and print the answer
  moongrid batch PATH...      run scenario files, and check what they expect
  moongrid watch RULE [FILE]  show a run in the terminal
  moongrid play RULE [FILE]   play a game in the terminal
  moongrid solve RULE [FILE]  find the fewest moves that win each level, or prove that none do
  moongrid diff RULE OTHER    find a small board on which two rules, or a program, disagree
  moongrid sweep RULE         measure a rule over many runs and parameters
  moongrid rules [RULE]       list the bundled rules, or describe one
  moongrid new NAME           write a rule to start from, with its tests
  moongrid --version

RULE is a bundled name or a path to a .lua file. Each command has its own --help.

Exit status: 0 done, 1 an expectation failed, a difference was found or a level is
unsolvable, 2 bad usage or input, 3 the rule failed or reached a limit.]]

local COMMANDS = { "run", "batch", "watch", "play", "solve", "diff", "sweep", "rules", "new" }

-- The commands that have a folder of their own.
local MODULES = {
  batch = "cli.commands.batch.batch",
  diff = "cli.commands.diff.diff",
  play = "cli.commands.play.play",
  solve = "cli.commands.solve.solve",
  sweep = "cli.commands.sweep.sweep",
}

---@class Command
---@field help string
---@field options table<string, Option>
---@field run fun(given: table<string, any>, operands: string[]): integer?

---@param name string
---@return Command
local function find_command(name)
  for _, known in ipairs(COMMANDS) do
    if name == known then return (require(MODULES[name] or ("cli.commands." .. name))) end
  end
  return errors.refuse("%s; see moongrid --help", errors.unknown("command", name, COMMANDS)) --[[@as Command]]
end

local OPTIMISATIONS = {
  arena = true,
  bytecode = true,
  compile = true,
  draws = true,
  generations = true,
  lending = true,
  pictures = true,
  plain = true,
  replay = true,
  reuse = true,
  small = true,
  tracking = true,
}

---@param arguments string[]
---@return integer?
local function dispatch(arguments)
  for word in (os.getenv "MOONGRID_DISABLE" or ""):gmatch "[^,%s]+" do
    errors.check_name(word, OPTIMISATIONS, "name in MOONGRID_DISABLE", errors.refuse)
  end
  local name = table.remove(arguments, 1)
  if name == nil then errors.refuse("no command was given\n\n%s", HELP) end
  if name == "--version" then
    return core.write(string.format("moongrid %s (%s, %s)", core.version, _VERSION, core.simd))
  end
  if name == "--help" or name == "-h" or name == "help" then
    return core.write(arguments[1] and find_command(arguments[1]).help or HELP)
  end
  local command = find_command(name)
  local given, operands = options.parse(arguments, command.options)
  if given.help then return core.write(command.help) end
  for _, operand in ipairs(given.o and core.file_kind(given.o) == "file" and operands or {}) do
    if core.real_path(operand) == core.real_path(given.o) then
      errors.refuse("-o would overwrite %s, which this command reads", operand)
    end
  end
  return command.run(given, operands)
end

---@param arguments string[]
---@return integer
return function(arguments)
  options.program = arguments[0]
  errors.redirect(core.note)
  sandbox.take_over_strings()
  local ok, result = limits.lift_after(pcall(function()
    local status = dispatch(arguments)
    core.flush()
    return status
  end))
  core.show_progress(false)
  core.leave_screen()
  if ok then return result or 0 end
  core.discard_file()
  local status, message = limits.explain(result)
  core.note("moongrid: " .. message)
  return status
end
