-- The runs of a sweep. Run N has the same board and seeds under every combination of parameters and
-- in any process, so combinations are compared on equal terms, and any run can be made again alone.
local Runner = require "sim.runner"
local core = require "core"
local escape = require "cli.display.escape"
local limits = require "cli.limits"
local misspelt_vars = require "sim.misspelt_vars"
local samples = require "testing.samples"
local settling = require "explore.settling"
local statistics = require "explore.statistics"
local workers = require "cli.host.workers"

local trials = {}

local BOARD_SEED, SIM_SEED, PLAYER_SEED, SETTLING_SEED = 1, 2, 3, 4
local REPORT_EVERY_SECONDS, PROGRESS_AFTER_SECONDS = 0.2, 2

---A value for each parameter that is set, and for a pack one of its levels.
---@class Combination
---@field settings { name: string, text: string }[]
---@field options Options
---@field start? fun(runner: Runner) starts its case, unless boards are random
---@field level? integer
---@field title? string of that level

---@class Sweep
---@field definition Definition
---@field given table<string, any> the flags, with their defaults
---@field combinations Combination[]
---@field file_text? string holds the case or the pack, unless boards are random
---@field settles boolean random boards are settled before moves are made on them
---@field new_strategy? fun(): Strategy for one game; nil unless a player makes the moves
---@field names string[] of the measures

---What --replay needs to repeat a run, and what the user may need to be told of it.
---@class Trial
---@field seed integer the sim's
---@field sample? Sample
---@field played? moongrid.Move[] the moves are listed only if this is given
---@field unsettled? string why its random board could not be settled
---@field was_cut_short? boolean by the budget

---@param sweep Sweep
---@param runner Runner
---@param run integer
---@param trial Trial
local function start_random(sweep, runner, run, trial)
  local given = sweep.given
  trial.sample =
    samples.draw(runner, given.size, given.kinds, core.derive_seed(given.seed, BOARD_SEED, run))
  if sweep.settles then
    trial.sample, trial.unsettled =
      settling.settle(runner, trial.sample, core.derive_seed(given.seed, SETTLING_SEED, run))
  end
  samples.start(runner, trial.sample, sweep.definition)
end

---@param sweep Sweep
---@param combination Combination
---@param runner Runner
---@param run integer
---@param trial table is filled in as a Trial, up to the point where the run fails if it does
---@return table<string, integer> measures
---@return string outcome
function trials.run(sweep, combination, runner, run, trial)
  local given = sweep.given
  trial.seed = core.derive_seed(given.seed, SIM_SEED, run)
  runner:set_seed(trial.seed)
  if combination.start then
    combination.start(runner)
  else
    start_random(sweep, runner, run, trial)
  end
  local outcome
  if sweep.new_strategy then
    local seed = core.derive_seed(given.seed, PLAYER_SEED, run)
    outcome = sweep.new_strategy()(runner, given.budget, seed, trial.played)
    trial.was_cut_short = outcome == "out of moves"
    outcome = outcome or runner:outcome() or "stopped"
  else
    runner:run()
  end
  local measures = { steps = runner:sim().steps, turns = sweep.new_strategy and runner:sim().turns }
  for _, name in ipairs(sweep.definition.fields.counters) do
    measures[name] = runner:counter(name)
  end
  return measures, outcome or runner:outcome() or "none"
end

---Numbers of runs, for the notes that follow a sweep's results.
---@class trials.Caveats
---@field with_moves integer
---@field cut_short integer
---@field unsettled integer
---@field cause? string why one of them was not settled
---@field misspellings table<string, true> the notes on misspelt vars

---@return trials.Caveats
local function no_caveats()
  return { with_moves = 0, cut_short = 0, unsettled = 0, misspellings = {} }
end

---Keeps the cause that sorts first, so that it does not depend on the number of workers.
---@param caveats trials.Caveats
---@param count integer
---@param cause string
local function add_unsettled(caveats, count, cause)
  caveats.unsettled = caveats.unsettled + count
  if not caveats.cause or cause < caveats.cause then caveats.cause = cause end
end

---A worker's reply: the runs `done` since it last said, or one combination's summary or failure.
---@class trials.Message
---@field done? integer
---@field index? integer of the combination
---@field summary? Summary
---@field caveats? trials.Caveats comes with a summary
---@field run? integer the one that failed
---@field failure? any[] its exit status and its message

---@param message trials.Message
local function send(message)
  workers.reply(escape.json(message))
  core.flush()
end

---A game whose moves are not listed cannot say where an endless cycle starts, so it is then played
---again with them.
---@param sweep Sweep
---@param combination Combination
---@param runner Runner
---@param run integer
---@param trial table
---@return boolean ok
---@return any measures or the failure
---@return any outcome
local function try_run(sweep, combination, runner, run, trial)
  local given, name = sweep.given, sweep.definition.name .. ", in run " .. run
  local ok, measures, outcome =
    limits.try(given, name, trials.run, sweep, combination, runner, run, trial)
  if ok or measures.kind ~= "endless" then return ok, measures, outcome end
  return limits.try(given, name, trials.run, sweep, combination, runner, run, { played = {} })
end

---In a worker: makes every `stride`th run from `first`, and sends each combination's summary. It
---stops at a run that fails.
---@param sweep Sweep
---@param first integer
---@param stride integer
local function run_share(sweep, first, stride)
  local given, done, report_at = sweep.given, 0, 0
  local has_moves = sweep.definition.fields.move ~= nil
  for index, combination in ipairs(sweep.combinations) do
    local runner, tally = Runner.new(sweep.definition, combination.options), statistics.new_tally()
    local caveats = no_caveats()
    for run = first, given.runs, stride do
      local trial = {}
      local ok, measures, outcome = try_run(sweep, combination, runner, run, trial)
      if not ok then
        return send { index = index, run = run, failure = { limits.explain(measures) } }
      end
      statistics.add(tally, run, measures, outcome)
      if has_moves and runner:sim().turns > 0 then caveats.with_moves = caveats.with_moves + 1 end
      if trial.was_cut_short then caveats.cut_short = caveats.cut_short + 1 end
      if trial.unsettled then add_unsettled(caveats, 1, trial.unsettled) end
      done = done + 1
      if core.now() > report_at then
        send { done = done }
        done, report_at = 0, core.now() + REPORT_EVERY_SECONDS
      end
    end
    for _, note in ipairs(misspelt_vars.take_waiting()) do
      caveats.misspellings[note] = true
    end
    send { index = index, summary = statistics.summarise(tally, sweep.names), caveats = caveats }
  end
end

---@class trials.State
---@field tallies Tally[] for each combination
---@field done integer runs so far
---@field caveats trials.Caveats of all combinations
---@field failure? trials.Message the earliest, so that it does not depend on the number of workers

---@param total trials.Caveats
---@param part trials.Caveats
local function add_caveats(total, part)
  total.with_moves = total.with_moves + part.with_moves
  total.cut_short = total.cut_short + part.cut_short
  for note in pairs(part.misspellings) do
    total.misspellings[note] = true
  end
  if part.cause then add_unsettled(total, part.unsettled, part.cause) end
end

---@param state trials.State
---@param message trials.Message
local function add_message(state, message)
  state.done = state.done + (message.done or 0)
  if message.summary then statistics.merge(state.tallies[message.index], message.summary) end
  if message.caveats then add_caveats(state.caveats, message.caveats) end
  local known = state.failure
  if
    message.failure
    and (
      not known
      or message.index < known.index
      or message.index == known.index and message.run < known.run
    )
  then
    state.failure = message
  end
end

---@param status? integer
---@param signal? string
local function raise_death(status, signal)
  error("a process of the sweep ended early: " .. (signal or ("exit status " .. status)), 0)
end

---@param pool WorkerPool
---@param state trials.State
---@param total integer runs in all combinations
local function wait_showing_progress(pool, state, total)
  local show_from = core.is_terminal(2) and core.now() + PROGRESS_AFTER_SECONDS or math.huge
  while pool.busy > 0 do
    pool:wait(REPORT_EVERY_SECONDS)
    if core.now() > show_from then
      core.progress_line(string.format("%d of %d runs", state.done, total))
    end
  end
end

---Makes this shard's runs. Each worker has one task, whose request is the number of its first run.
---@param sweep Sweep
---@return trials.State
function trials.run_all(sweep)
  local given, shard = sweep.given, sweep.given.shard
  local state = { tallies = {}, done = 0, caveats = no_caveats() }
  local runs = math.max((given.runs - shard.index) // shard.count + 1, 0)
  local tasks = math.max(math.min(given.j, runs), 1)
  for index in ipairs(sweep.combinations) do
    state.tallies[index] = statistics.new_tally()
  end
  local pool <close> = workers.pool(tasks, function(first)
    core.quiet(true)
    run_share(sweep, tonumber(first) --[[@as integer]], tasks * shard.count)
  end, true)
  for task = 0, tasks - 1 do
    pool:submit {
      request = tostring(shard.index + task * shard.count),
      on_reply = function(reply) add_message(state, assert(core.parse_json(reply))) end,
      on_death = raise_death,
    }
  end
  wait_showing_progress(pool, state, runs * #sweep.combinations)
  return state
end

return trials
