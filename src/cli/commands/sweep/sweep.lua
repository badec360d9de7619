-- moongrid sweep: measures a rule over many seeded runs, for every combination of some parameters.
local Runner = require "sim.runner"
local core = require "core"
local errors = require "script.runtime.errors"
local files = require "cli.files"
local level_rows = require "cli.commands.sweep.level_rows"
local limits = require "cli.limits"
local loader = require "rule.loader"
local move_text = require "rule.move_text"
local options = require "cli.options"
local packs = require "cli.commands.sweep.packs"
local strategies = require "explore.strategies"
local samples = require "testing.samples"
local summaries = require "cli.commands.sweep.summaries"
local trials = require "cli.commands.sweep.trials"
local workers = require "cli.host.workers"

local FORMATS = { text = true, csv = true, jsonl = true }
local MOST_COMBINATIONS, MOST_RUNS = 10000, 1 << 40

---@class Command
local sweep = {
  help = [[
Usage: moongrid sweep RULE [FILE] [OPTION]...
       moongrid sweep --combine FILE... [--format FORMAT] [-o FILE]

Runs a rule on random boards, or on the case in FILE, for every combination of
parameters, and summarises each counter and outcome. A pack gets a row for each
level. Without FILE, --size or --kinds, a rule that has its own pack runs on that.

  --set KEY=A,B,C    the values of a parameter to try; may be repeated
  --level N|TITLE    only this level of a pack, in full
  --runs N           for each combination (default 1000)
  --size ROWSxCOLS   of the random boards (default 8x8)
  --kinds N          the kinds of tile on them, unless the rule decides (default 4)
  --player PLAYER    random, greedy, or a .lua file that returns function(sim, moves)
  --budget N         the most moves in a run (default 20)
  --goal COUNTER     what the greedy player goes for (default score, or the first counter)
  --format FORMAT    text (the default), csv or jsonl
  -o FILE            also write a report: .html, .csv, .jsonl, or else text
  --replay N         make only run N, and print the command that repeats it
  -j N               run N at a time (default: one for each core)
  --shard I/N        make only part I of N; --combine joins the parts' JSONL
  --timeout SECONDS  for each run (default 10)

--steps, --moves, --seed, --no-header, --no-skip, --no-compile and --max-memory are as in
moongrid run.]],
  options = options.with_sim_flags {
    ["--runs"] = { read = options.between(1, MOST_RUNS) },
    ["--size"] = { read = options.size },
    ["--kinds"] = { read = options.between(1, 1 << 20) },
    ["--player"] = { read = options.text },
    ["--budget"] = { read = options.between(0, math.maxinteger) },
    ["--goal"] = { read = options.text },
    ["--format"] = { read = options.choice("format", FORMATS) },
    ["-o"] = { read = options.text },
    ["--replay"] = { read = options.between(1, MOST_RUNS) },
    ["-j"] = { read = options.between(1, workers.MOST) },
    ["--shard"] = { read = options.shard },
    ["--combine"] = {},
  },
}

---The values to try, in the order given. If a parameter is set twice, its lists are joined.
---@param settings { name: string, text: string }[]
---@return { name: string, text: string }[][] choices for each parameter
local function split_settings(settings)
  local choices, by_name = {}, {}
  for _, setting in ipairs(settings) do
    if not by_name[setting.name] then
      by_name[setting.name] = {}
      table.insert(choices, by_name[setting.name])
    end
    for text in (setting.text:gsub("\\,", "\0") .. ","):gmatch "([^,]*)," do
      table.insert(by_name[setting.name], { name = setting.name, text = text:gsub("%z", ",") })
    end
  end
  return choices
end

---Every combination of the values of --set. The last parameter varies fastest.
---@param definition Definition
---@param given table<string, any>
---@return Combination[]
local function combine_settings(definition, given)
  local lists, combinations = { {} }, {}
  for _, choices in ipairs(split_settings(given.set or {})) do
    if #lists * #choices > MOST_COMBINATIONS then
      errors.refuse("there are more than %d combinations", MOST_COMBINATIONS)
    end
    local longer = {}
    for _, list in ipairs(lists) do
      for _, choice in ipairs(choices) do
        table.insert(longer, table.move(list, 1, #list, 1, { [#list + 1] = choice }))
      end
    end
    lists = longer
  end
  for i, settings in ipairs(lists) do
    combinations[i] =
      { settings = settings, options = options.for_sim(definition, given, settings) }
  end
  return combinations
end

---@param given table<string, any>
---@param definition Definition
local function apply_defaults(given, definition)
  local fields = definition.fields
  local is_game = not fields.step
    or (fields.steps_per_turn or fields.settle_first) and not given.steps
  local wants_player = given.budget or given.goal or is_game and fields.moves and not given.moves
  given.player = given.player or wants_player and (given.goal and "greedy" or "random") or nil
  if given.player and (given.steps or given.moves) then
    errors.refuse "a player makes its own moves, so --steps and --moves do not go with one"
  end
  if given.file and (given.size or given.kinds) then
    errors.refuse "give a level, or --size and --kinds for random boards, not both"
  end
  given.file = given.file or not (given.size or given.kinds) and files.own_pack(definition) or nil
  if given.level and not given.file then errors.refuse "--level needs a file of levels" end
  given.size = not given.file and (given.size or { rows = 8, cols = 8 }) or nil
  given.has_default_budget = not given.budget
  given.runs, given.kinds, given.budget, given.seed =
    given.runs or 1000, given.kinds or 4, given.budget or 20, given.seed or 0
  given.timeout, given.j, given.shard =
    given.timeout or 10, given.j or workers.default_count(), given.shard or { index = 1, count = 1 }
end

---A rule with `settle_first` settles its own boards. One with turns of a fixed length never waits for
---its board to rest, and settling would burn its fuses.
---@param given table<string, any>
---@param fields table
---@return boolean
local function settles_boards(given, fields)
  if fields.settle_first or fields.steps_per_turn then return false end
  return (given.size and fields.step and (given.player or given.moves)) ~= nil
end

---@param given table<string, any>
---@param operands string[]
---@return Sweep
local function prepare(given, operands)
  if #operands < 1 or #operands > 2 then
    errors.refuse "sweep takes a rule and at most one file; see moongrid sweep --help"
  end
  given.rule, given.file = operands[1], operands[2]
  limits.impose(given.timeout or 10, given.max_memory, given.rule)
  local definition = loader.definition(given.rule)
  limits.lift()
  apply_defaults(given, definition)
  local names = { table.unpack(definition.fields.counters) }
  table.move({ "steps", given.player and "turns" }, 1, 2, #names + 1, names)
  local combinations = combine_settings(definition, given)
  local text = given.file and loader.decode(files.open(given.file), given.file)
  if text then
    limits.impose(given.timeout, given.max_memory, given.file)
    combinations = packs.apply(combinations, definition, text, given.file)
    limits.lift()
  end
  return {
    definition = definition,
    given = given,
    combinations = combinations,
    file_text = text,
    settles = settles_boards(given, definition.fields),
    new_strategy = given.player and strategies.new(definition, given.player, given.goal),
    names = names,
  }
end

---@param combination Combination
---@return string[] texts each as KEY=VALUE
local function setting_texts(combination)
  local texts = {}
  for i, setting in ipairs(combination.settings) do
    texts[i] = setting.name .. "=" .. setting.text
  end
  return texts
end

---@param run integer
---@param combination Combination
---@return string
local function name_run(run, combination)
  local parts = setting_texts(combination)
  if combination.level then table.insert(parts, 1, "level " .. combination.level) end
  table.insert(parts, 1, "run " .. run)
  return table.concat(parts, ", ")
end

---The `moongrid run` command that does what one run did.
---@param job Sweep
---@param runner Runner
---@param combination Combination
---@param trial Trial
---@return string
local function run_command(job, runner, combination, trial)
  local given, quoted = job.given, options.quoted
  local text, bare = job.file_text, given.no_header
  if trial.sample then
    trial.sample.steps = combination.options.steps
    text, bare = samples.text(job.definition, trial.sample, runner:sim().params)
  end
  local words = { quoted(options.program), "run", quoted(given.rule), "--seed " .. trial.seed }
  local level = combination.options.level
  if level and core.file_kind(given.file) == "file" then
    table.insert(words, 4, quoted(given.file))
  else
    table.insert(words, 1, "printf '%s' " .. quoted(text or "") .. " |")
  end
  for _, setting in ipairs(setting_texts(combination)) do
    words[#words + 1] = "--set " .. quoted(setting)
  end
  local played = job.new_strategy and trial.played or combination.options.moves
  words[#words + 1] = level and "--level " .. quoted(tostring(level))
  words[#words + 1] = bare and "--no-header" or nil
  words[#words + 1] = combination.options.steps and "--steps " .. combination.options.steps
  words[#words + 1] = played and "--moves " .. quoted(move_text.format_all(played))
  return table.concat(words, " ")
end

---@param job Sweep
---@param run integer
---@return integer status
local function replay(job, run)
  local status = 0
  for _, combination in ipairs(job.combinations) do
    local runner, trial = Runner.new(job.definition, combination.options), { played = {} }
    local ok, measures, outcome =
      limits.try(job.given, job.definition.name, trials.run, job, combination, runner, run, trial)
    local facts = { "# " .. name_run(run, combination) }
    for _, name in ipairs(ok and job.names or {}) do
      facts[#facts + 1] = name .. ": " .. measures[name]
    end
    core.write(
      require("cli.display.escape").one_line(
        table.concat(facts, ", ") .. (ok and ", outcome: " .. outcome or ", failed")
      )
    )
    core.write(run_command(job, runner, combination, trial))
    if not ok then
      local exit, message = limits.explain(measures)
      status = math.max(status, exit)
      core.note("moongrid: " .. message)
    end
  end
  return status
end

---A number that changes with the text of a file, for telling whether shards ran the same thing.
---@param text? string
---@return integer?
local function fingerprint(text)
  local sum = 0
  for at = 1, #(text or "") do
    sum = core.derive_seed(sum, string.byte(text --[[@as string]], at))
  end
  return text and sum >> 8
end

---The settings that decide a sweep's results. --combine checks that all shards have the same.
---@param job Sweep
---@return table<string, any>
local function describe(job)
  local given, scripts = job.given, 0
  if job.new_strategy then job.new_strategy() end -- loads a player's files into loader.texts
  for _, text in pairs(loader.texts) do
    scripts = scripts ~ fingerprint(text)
  end
  return {
    rule = given.rule:match "[^/]*$",
    script_text = scripts,
    level_text = fingerprint(job.file_text),
    level = given.level,
    size = given.size and given.size.rows .. "x" .. given.size.cols,
    kinds = given.size and given.kinds,
    settled = job.settles or nil, -- absent from shards that were played on boards as dealt
    runs = given.runs,
    seed = given.seed,
    steps = job.combinations[1].options.steps,
    moves = given.moves,
    player = given.player and given.player:match "[^/]*$",
    budget = given.player and given.budget,
    goal = given.goal,
    measures = job.names,
    combinations = #job.combinations,
  }
end

---What the figures alone would hide.
---@param job Sweep
---@param state trials.State
---@return string[]
local function notes_on(job, state)
  local given, fields, caveats, notes, runs = job.given, job.definition.fields, state.caveats, {}, 0
  local function add(...) notes[#notes + 1] = string.format(...) end
  for _, tally in ipairs(state.tallies) do
    runs = runs + tally.runs
  end
  if fields.move and runs > 0 and caveats.with_moves == 0 then
    local advice = (given.player or given.moves) and "every game was over before its first move"
      or fields.moves and "give --player random, --player greedy or --moves"
      or "give --moves"
    add("%s has moves, but none was played: %s", job.definition.name, advice)
  end
  if given.has_default_budget and caveats.cut_short > 0 then
    add(
      "%d of %d games were cut short by the default budget of %d moves; --budget N changes it",
      caveats.cut_short,
      runs,
      given.budget
    )
  end
  if caveats.unsettled > 0 then
    add(
      "%d of %d random boards were played as dealt, since they could not be settled: %s",
      caveats.unsettled,
      runs,
      caveats.cause
    )
  end
  for _, note in ipairs(errors.names(caveats.misspellings)) do
    add("%s", note)
  end
  return notes
end

---@param job Sweep
---@return Result[]
---@return string[] notes
local function measure(job)
  limits.impose(job.given.timeout, job.given.max_memory, job.given.player or job.definition.name)
  local about = describe(job)
  limits.lift()
  local state, results = trials.run_all(job), {}
  local failed = state.failure
  if failed then
    local combination = job.combinations[failed.index]
    local flags = (combination.level and "--level " .. combination.level .. " " or "")
      .. "--replay "
      .. failed.run
    local message = string.format(
      "%s: %s; %s shows it",
      name_run(failed.run, combination),
      failed.failure[2],
      flags
    )
    if failed.failure[1] == 2 then errors.refuse("%s", message) end
    error(message, 0)
  end
  for i, combination in ipairs(job.combinations) do
    results[i] = summaries.result(state.tallies[i], job.names, {
      sweep = about,
      params = setting_texts(combination),
      level = combination.level,
      title = combination.title,
      shard = { job.given.shard.index, job.given.shard.count },
    })
  end
  return results, notes_on(job, state)
end

---@param given table<string, any>
---@param operands string[]
---@return integer?
function sweep.run(given, operands)
  for _, option in ipairs(given.as_typed) do
    local is_report_flag = option.flag == "--format" or option.flag == "-o"
    if
      given.combine and not is_report_flag and option.flag ~= "--combine"
      or given.replay and is_report_flag
    then
      errors.refuse(
        "%s does not go with %s",
        option.flag,
        given.combine and "--combine" or "--replay"
      )
    end
  end
  local job = not given.combine and prepare(given, operands)
  if job and given.replay then return replay(job, given.replay) end
  local extension = given.o and given.o:lower():match "%.(%w+)$"
  local results, notes
  if job then
    results, notes = measure(job)
  else
    results, notes = summaries.combine(operands), {}
  end
  local writers = results[1].level and level_rows or summaries
  core.write(writers[given.format or "text"](results))
  for _, note in ipairs(notes) do
    core.note("moongrid: " .. note)
  end
  if not given.o then return end
  local report = extension == "html"
      and require("cli.commands.sweep.plots").page(results, job or nil)
    or writers[FORMATS[extension] and extension or "text"](results)
  files.save(given.o, report)
end

return sweep
