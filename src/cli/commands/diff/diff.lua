-- moongrid diff: looks for a case on which a rule and another, or a program, disagree, and shrinks it.
local Duel = require "cli.commands.diff.duel"
local ansi = require "cli.display.ansi"
local core = require "core"
local errors = require "script.runtime.errors"
local files = require "cli.files"
local hunt = require "cli.commands.diff.hunt"
local limits = require "cli.limits"
local loader = require "rule.loader"
local move_text = require "rule.move_text"
local options = require "cli.options"
local shrink = require "explore.shrink"

---@class Command
local diff = {
  help = [[
Usage: moongrid diff RULE OTHER [FILE]... [OPTION]...
       moongrid diff RULE --cmd 'PROGRAM' [FILE]... [OPTION]...

Runs both on random cases, or on those in the files, and shrinks the first on which they
differ. A program gets each case on its standard input, in the judge's format.

  --cmd 'PROGRAM'        a shell command; crashing or hanging counts as a difference
  --runs N               how many cases to try (default 2000, or as many as 5 seconds allow)
  --size ROWSxCOLS       keep to this size, in shrinking too
  --seed N               seed the cases and the rules (default 0)
  --set KEY=VALUE        change a parameter of both rules
  --set-other KEY=VALUE  change one of OTHER alone
  -o FILE                save the case, as an input that moongrid run accepts
  --timeout SECONDS      for each run (default 2)

--steps, --moves, --no-header, --no-skip, --no-compile and --max-memory are as in moongrid run.]],
  options = options.with_sim_flags {
    ["--cmd"] = { read = options.text },
    ["--runs"] = { read = options.between(1, math.maxinteger) },
    ["--size"] = { read = options.size },
    ["--set-other"] = { read = options.setting, repeats = true },
    ["-o"] = { read = options.text },
  },
}

local DEFAULT_RUNS, SEARCH_SECONDS, RUN_SECONDS = 2000, 5, 2
local SHRINK_SECONDS, SHRINK_FILE_SECONDS = 2.5, 30

---@param name string
---@param given table<string, any>
---@param settings table[]
---@return Definition
---@return Options
local function load_side(name, given, settings)
  limits.impose(given.timeout, given.max_memory, name)
  local definition = loader.definition(name)
  limits.lift()
  local chosen = options.for_sim(definition, given, settings)
  chosen.header = nil -- --no-header is about the given files, and not a rule's generated text
  return definition, chosen
end

---@param given table<string, any>
---@param operands string[] the rules are removed from this list, which leaves the files
---@return Duel
local function new_duel(given, operands)
  if #operands < (given.cmd and 1 or 2) then
    errors.refuse "diff takes two rules, or a rule and --cmd; see moongrid diff --help"
  end
  if given.cmd and (given.moves or given.set_other) then
    errors.refuse "a program gets only the case, so --moves and --set-other do not go with --cmd"
  end
  local titles = { table.remove(operands, 1), given.cmd and "program" or table.remove(operands, 1) }
  local definition, ours = load_side(titles[1], given, given.set or {})
  local duel = {
    definition = definition,
    options = { ours },
    command = given.cmd,
    given = given,
    names = { titles[1], titles[2] },
  }
  if not given.cmd then
    local settings = table.move(given.set or {}, 1, #(given.set or {}), 1, {})
    duel.other, duel.options[2] = load_side(
      titles[2],
      given,
      table.move(given.set_other or {}, 1, #(given.set_other or {}), #settings + 1, settings)
    )
  end
  if titles[1] == titles[2] then titles[2] = "other" end
  duel.style = {
    titles = given.cmd and { "program", titles[1] } or titles,
    paint = ansi.wants_colour() and ansi.paint or nil,
  }
  given.steps, given.moves = ours.steps, ours.moves
  return Duel.new(duel)
end

---@param duel Duel
---@param paths string[]
---@return fun(): Sample?
local function samples_of(duel, paths)
  local number, deadline, from_file = 0, core.now() + SEARCH_SECONDS, nil
  if paths[1] then
    return function()
      local sample = from_file and from_file()
      while not sample and paths[number + 1] do
        number = number + 1
        from_file = hunt.file(duel, paths[number])
        sample = from_file()
      end
      return sample
    end
  end
  return function()
    number = number + 1
    if
      number > (duel.given.runs or DEFAULT_RUNS) or not duel.given.runs and core.now() > deadline
    then
      return nil
    end
    limits.impose(duel.given.timeout, duel.given.max_memory, duel.definition.name)
    return hunt.random(duel, number)
  end
end

---The flags with which `moongrid run` runs a saved sample as it was run here.
---@param duel Duel
---@param sample Sample
---@param side 1|2
---@return string
local function run_flags(duel, sample, side)
  local _, bare = duel:text(sample)
  local steps = sample.steps or not sample.board and duel.given.steps
  local in_header = sample.board and not bare and hunt.header_has(duel.definition, "steps")
  local flags = (bare and " --no-header" or "")
    .. (steps and not in_header and " --steps " .. steps or "")
  local played = sample.moves or not sample.board and duel.given.moves
  if played then flags = flags .. " --moves " .. options.quoted(move_text.format_all(played)) end
  for _, option in ipairs(duel.given.as_typed) do
    local flag = option.flag == "--set-other" and side == 2 and "--set" or option.flag
    if flag == "--set" or flag == "--seed" then
      flags = flags .. " " .. flag .. " " .. options.quoted(option.text)
    end
  end
  return flags
end

---@param duel Duel
---@param sample Sample
---@param finding string
---@param heading string
local function report(duel, sample, finding, heading)
  local text, path = duel:text(sample), duel.given.o
  local where = duel.other and duel:first_difference(sample)
  core.write(heading .. "\n\n" .. text .. "\n" .. (where and where .. "\n\n" or "") .. finding)
  if path then files.save(path, text) end
  local file = options.quoted(path or "CASE")
  core.write(path and "\nTo run it:" or "\nTo run it, save it with -o CASE:")
  for side = 1, duel.other and 2 or 1 do
    core.write(
      string.format(
        "  %s run %s %s%s",
        options.quoted(options.program),
        options.quoted(duel.names[side]),
        file,
        run_flags(duel, sample, side)
      )
    )
  end
  if duel.command then
    core.write(
      string.format(
        duel.command:find "[;&|\n]" and "  (%s) < %s" or "  %s < %s",
        duel.command,
        file
      )
    )
  end
end

---@param duel Duel
---@param sample Sample
---@param finding Finding
---@param from_file boolean
---@return Sample, string, boolean finished
local function minimise(duel, sample, finding, from_file)
  local smallest, finished = shrink.minimise {
    best = sample,
    square = hunt.header_has(duel.definition, "size"),
    fixed_size = duel.given.size ~= nil,
    least_steps = duel.command and 1 or 0,
    deadline = core.now() + (from_file and SHRINK_FILE_SECONDS or SHRINK_SECONDS),
    -- A smaller case must fail in the same way, or a wrong answer could shrink into an illegal move.
    fails = function(candidate)
      local found = duel:compare(candidate)
      if not found or found.kind ~= finding.kind then return false end
      finding = found
      return true
    end,
  }
  return smallest, finding.text, finished
end

---@param given table<string, any>
---@param operands string[]
---@return integer
function diff.run(given, operands)
  given.timeout = given.timeout or RUN_SECONDS
  core.quiet(true)
  local duel, compared, skipped, last_problem = new_duel(given, operands), 0, 0, nil
  for sample in samples_of(duel, operands) do
    if duel.command and select(2, duel:text(sample)) then
      errors.refuse(
        "%s has a reader or a header that a random board cannot fill; \z
          give files, or a 'generate' hook that returns text",
        duel.definition.name
      )
    end
    local finding, problem = duel:compare(sample)
    compared, skipped, last_problem =
      compared + (problem and 0 or 1), skipped + (problem and 1 or 0), problem or last_problem
    if finding then
      local smallest, last, finished = minimise(duel, sample, finding, operands[1] ~= nil)
      local shrunk = not sample.board and ""
        or finished and ", and shrunk to this"
        or ", and shrunk for as long as time allowed"
      report(
        duel,
        smallest,
        last,
        string.format("A difference was found in case %d%s:", compared + skipped, shrunk)
      )
      return 1
    end
  end
  if compared == 0 or skipped > compared then
    local message = string.format(
      "only %d of %d cases could be compared: %s",
      compared,
      compared + skipped,
      last_problem and last_problem.message
    )
    errors.raise {
      kind = last_problem and last_problem.kind == "input" and "input" or "rule",
      message = message,
    }
  end
  core.write(string.format("No difference in %d case%s.", compared, compared == 1 and "" or "s"))
  if skipped > 0 then
    core.note(
      string.format("%d more could not be run, the last since: %s", skipped, last_problem.message)
    )
  end
  return 0
end

return diff
