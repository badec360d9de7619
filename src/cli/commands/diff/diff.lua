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
local samples = require "testing.samples"
local shrink = require "testing.shrink"

---@class Command
local diff = {
  help = [[
Usage: moongrid diff RULE OTHER [FILE]... [OPTION]...
       moongrid diff RULE --cmd 'PROGRAM' [FILE]... [OPTION]...

Runs both on random cases, or on those in the files, and shrinks the first on which they
differ. Two rules also play random moves on each. A program gets each case on its standard
input, in the judge's format.

  --cmd 'PROGRAM'        a shell command; crashing or hanging counts as a difference
  --runs N               how many random cases or games (default 2000, or what 5 seconds allow)
  --level N|TITLE        take only this level of each file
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
  if given.level and not operands[1] then errors.refuse "--level needs a file of levels" end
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

---Calls `try` with 1, 2 and so on, for as long as --runs or the time allows.
---@param duel Duel
---@param least integer calls to make, whatever they allow
---@param try fun(number: integer): boolean gives true to stop
---@return boolean stopped by `try`
local function search(duel, least, try)
  local given = duel.given
  local deadline = given.runs and math.huge or core.now() + SEARCH_SECONDS
  for number = 1, math.max(given.runs or DEFAULT_RUNS, least) do
    if number > least and core.now() > deadline then break end
    limits.impose(given.timeout, given.max_memory, duel.definition.name)
    if try(number) then return true end
  end
  return false
end

---The flags with which `moongrid run` runs a saved sample as it was run here.
---@param duel Duel
---@param sample Sample
---@param side 1|2
---@return string
local function run_flags(duel, sample, side)
  local _, bare = duel:text(sample)
  local steps = sample.steps or not sample.board and duel.given.steps
  local in_header = sample.board and not bare and samples.header_has(duel.definition, "steps")
  local flags = (bare and " --no-header" or "")
    .. (steps and not in_header and " --steps " .. steps or "")
  local played = sample.moves or not sample.board and duel.given.moves
  if played then flags = flags .. " --moves " .. options.quoted(move_text.format_all(played)) end
  for _, option in ipairs(duel.given.as_typed) do
    local flag = option.flag == "--set-other" and side == 2 and "--set" or option.flag
    if flag == "--set" or flag == "--seed" or flag == "--level" and not sample.board then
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
  if not sample.board then return sample, finding.text, true end
  local deadline = core.now() + (from_file and SHRINK_FILE_SECONDS or SHRINK_SECONDS)
  local smallest, finished = shrink.minimise {
    best = sample,
    square = samples.header_has(duel.definition, "size"),
    fixed_size = duel.given.size ~= nil,
    least_steps = duel.command and 1 or 0,
    is_spent = function() return core.now() > deadline end,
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

---What has been tried so far.
---@class diff.Counts
---@field compared integer cases
---@field skipped integer cases that could not be run
---@field games integer of random moves on the cases in files
---@field moves integer in those games
---@field failed_games integer further games, in which both rules failed
---@field problem? Error why the last case or game could not be run

---Shrinks a sample on which the sides differ, and reports it.
---@param duel Duel
---@param sample Sample
---@param finding Finding
---@param from_file boolean
---@param place string
local function report_difference(duel, sample, finding, from_file, place)
  local smallest, last, finished = minimise(duel, sample, finding, from_file)
  local shrunk = not sample.board and ""
    or finished and ", and shrunk to this"
    or ", and shrunk for as long as time allowed"
  report(duel, smallest, last, string.format("A difference was found in %s%s:", place, shrunk))
end

---@param duel Duel
---@param sample Sample
---@param counts diff.Counts
---@param from_file boolean
---@return boolean differs
local function try_case(duel, sample, counts, from_file)
  if duel.command and select(2, duel:text(sample)) then
    errors.refuse(
      "%s has a reader or a header that a random board cannot fill; \z
        give files, or a 'generate' hook that returns text",
      duel.definition.name
    )
  end
  local finding, problem = duel:compare(sample)
  if problem then
    counts.skipped, counts.problem = counts.skipped + 1, problem
  else
    counts.compared = counts.compared + 1
  end
  if finding then
    report_difference(duel, sample, finding, from_file, "case " .. counts.compared + counts.skipped)
  end
  return finding ~= nil
end

---Plays games of random moves on each case in turn. Every case gets one, whatever the time.
---@param duel Duel
---@param cases Sample[]
---@param counts diff.Counts
---@return boolean differs
local function try_games(duel, cases, counts)
  return search(duel, #cases, function(number)
    local index = (number - 1) % #cases + 1
    local game = hunt.game(duel, cases[index], number)
    if not game then return false end
    local finding, problem = duel:compare(game)
    if finding then
      report_difference(duel, game, finding, true, "random moves on case " .. index)
    elseif problem then
      counts.failed_games, counts.problem = counts.failed_games + 1, problem
    else
      counts.games, counts.moves = counts.games + 1, counts.moves + #game.moves
    end
    return finding ~= nil
  end)
end

---@param duel Duel
---@param paths string[]
---@param counts diff.Counts
---@return boolean differs
local function try_files(duel, paths, counts)
  local cases, plays = {}, not hunt.why_no_games(duel)
  for _, path in ipairs(paths) do
    for sample in hunt.file(duel, path) do
      if try_case(duel, sample, counts, true) then return true end
      if plays then cases[#cases + 1] = sample end
    end
  end
  return plays and try_games(duel, cases, counts)
end

---@param count integer
---@param noun string
---@return string
local function counted(count, noun) return count .. " " .. noun .. (count == 1 and "" or "s") end

---@param duel Duel
---@param counts diff.Counts
---@return string
local function describe_files(duel, counts)
  local text = string.format(
    "Compared the %s of %s as given",
    duel.other and "answers and final boards" or "answers",
    counted(counts.compared, "case")
  )
  if counts.games > 0 then
    local games, moves = counted(counts.games, "game"), counted(counts.moves, "random move")
    return string.format("%s, and of %s with %s in all.", text, games, moves)
  end
  if not duel.definition.fields.move or duel.given.moves then return text .. "." end
  local cause = hunt.why_no_games(duel)
    or counts.failed_games > 0 and "both rules fail on them"
    or "none is legal"
  return string.format("%s. No moves were compared: %s.", text, cause)
end

---@param counts diff.Counts
local function check_enough_compared(counts)
  local problem = counts.problem
  if counts.compared > 0 and counts.skipped <= counts.compared then return end
  errors.raise {
    kind = problem and problem.kind == "input" and "input" or "rule",
    message = string.format(
      "only %d of %d cases could be compared: %s",
      counts.compared,
      counts.compared + counts.skipped,
      problem and problem.message
    ),
  }
end

---@param given table<string, any>
---@param operands string[]
---@return integer
function diff.run(given, operands)
  given.timeout = given.timeout or RUN_SECONDS
  core.quiet(true)
  local duel = new_duel(given, operands)
  local counts = { compared = 0, skipped = 0, games = 0, failed_games = 0, moves = 0 }
  local function try_random(number) return try_case(duel, hunt.random(duel, number), counts, false) end
  if operands[1] then
    if try_files(duel, operands, counts) then return 1 end
  elseif search(duel, 1, try_random) then
    return 1
  end
  check_enough_compared(counts)
  core.write(string.format("No difference in %s.", counted(counts.compared, "case")))
  if operands[1] then core.note(describe_files(duel, counts)) end
  if counts.problem then
    local failed = counts.skipped + counts.failed_games
    core.note(
      ("%d more could not be run, the last since: %s"):format(failed, counts.problem.message)
    )
  end
  return 0
end

return diff
