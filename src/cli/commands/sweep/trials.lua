-- The runs of a sweep. Run N has the same board and seeds under every combination of parameters and
-- in any process, so combinations are compared on equal terms, and any run can be made again alone.
local Runner = require "sim.runner"
local cases = require "sim.cases"
local core = require "core"
local errors = require "script.runtime.errors"
local escape = require "cli.display.escape"
local limits = require "cli.limits"
local strategies = require "explore.strategies"
local samples = require "explore.samples"
local tally = require "explore.statistics"
local workers = require "cli.host.workers"

local trials = {}

local BOARD_SEED, SIM_SEED, PLAYER_SEED = 1, 2, 3
local REPORT_EVERY_SECONDS, PROGRESS_AFTER_SECONDS = 0.2, 2

---@class Combination
---@field settings { name: string, text: string }[]
---@field options Options

---@class Sweep
---@field definition Definition
---@field given table<string, any> the flags, with their defaults
---@field combinations Combination[]
---@field level? string the text of a case
---@field new_game? fun(): Strategy
---@field names string[] of the measures

---@class Trial
---@field seed integer the sim's
---@field sample? Sample
---@field played moongrid.Move[]

---@param sweep Sweep
---@param runner Runner
---@param run integer
---@param trial table receives the Trial, as far as it gets
---@return table<string, integer> measures
---@return string outcome
function trials.run(sweep, runner, run, trial)
  local given = sweep.given
  trial.seed, trial.played = samples.seed(given.seed, SIM_SEED, run), {}
  runner.options.seed = trial.seed
  if sweep.level then
    cases.start_one(runner, sweep.level, given.level)
  else
    trial.sample =
      samples.draw(runner, given.size, given.kinds, samples.seed(given.seed, BOARD_SEED, run))
    samples.start(runner, trial.sample, sweep.definition)
  end
  local outcome
  if sweep.new_game then
    outcome = strategies.play(
      runner,
      sweep.new_game(),
      given.budget,
      samples.seed(given.seed, PLAYER_SEED, run),
      trial.played
    )
  else
    runner:run()
  end
  local measures = { steps = runner.machine:clock(), turns = sweep.new_game and runner.turns }
  for i, name in ipairs(sweep.definition.fields.counters) do
    measures[name] = runner.machine:counter(i)
  end
  return measures, outcome or runner.sim.outcome or "none"
end

---@param message table
local function send(message)
  workers.reply(escape.json(message))
  core.flush()
end

---In a child: makes every `stride`th run from `first`, and sends each combination's summary. It stops
---at a run that fails.
---@param sweep Sweep
---@param first integer
---@param stride integer
local function work(sweep, first, stride)
  local given, done, report_at = sweep.given, 0, 0
  for index, combination in ipairs(sweep.combinations) do
    local runner, results = Runner.new(sweep.definition, combination.options), tally.new()
    for run = first, given.runs, stride do
      local ok, measures, outcome = limits.try(
        given,
        sweep.definition.name .. ", in run " .. run,
        trials.run,
        sweep,
        runner,
        run,
        {}
      )
      if not ok then
        return send { index = index, run = run, failure = { limits.explain(measures) } }
      end
      tally.add(results, run, measures, outcome)
      done = done + 1
      if core.now() > report_at then
        send { done = done }
        done, report_at = 0, core.now() + REPORT_EVERY_SECONDS
      end
    end
    send { index = index, summary = tally.summarise(results, sweep.names) }
  end
end

---@class trials.State
---@field tallies Tally[]
---@field done integer
---@field failure? { index: integer, run: integer, failure: any[] } the earliest

---@param state trials.State
---@param message table
local function take(state, message)
  state.done = state.done + (message.done or 0)
  if message.summary then tally.merge(state.tallies[message.index], message.summary) end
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
  local given, shard, state = sweep.given, sweep.given.shard, { tallies = {}, done = 0 }
  local runs = math.max((given.runs - shard.index) // shard.count + 1, 0)
  local tasks = math.max(math.min(given.j, runs), 1)
  for index in ipairs(sweep.combinations) do
    state.tallies[index] = tally.new()
  end
  local pool <close> = workers.pool(tasks, function(first)
    errors.quiet = true
    work(sweep, tonumber(first) --[[@as integer]], tasks * shard.count)
  end, true)
  for task = 0, tasks - 1 do
    pool:submit {
      request = tostring(shard.index + task * shard.count),
      on_reply = function(reply) take(state, assert(core.parse_json(reply))) end,
      on_death = raise_death,
    }
  end
  wait_showing_progress(pool, state, runs * #sweep.combinations)
  return state
end

return trials
