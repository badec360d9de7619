-- A property check: tries a user's function on random cases, and shrinks the first on which it fails.
-- No part of it reads the clock, so the same arguments give the same cases and the same report.
local case = require "testing.property.case"
local core = require "core"
local errors = require "script.runtime.errors"
local expectation = require "testing.expectation"
local plans = require "testing.property.plan"
local random_samples = require "testing.random_samples"
local report = require "testing.property.report"
local samples = require "testing.samples"
local shrink = require "testing.shrink"
local verdict = require "testing.property.verdict"

local property = {}

-- Boards grow over this many stages and then start small again, since a rule may take only some sizes.
local STAGES = 500

-- A check gives up after this many cases if fewer than one in a hundred could be checked.
local LEAST_TRIED, MOST_TRIED_PER_CHECKED = 2000, 100

local MOST_SHRINKING_TRIES = 10000

---@class property.Counts
---@field tried integer
---@field holds integer
---@field refused integer
---@field unchecked integer
---@field last_refusal? string
---@field has_run boolean some case on which it holds took a step or made a move

---@alias property.Judge fun(sample: Sample): PropertyVerdict

-- ---- Making cases ----

---@param plan Plan
---@return Subject
local function subject_of(plan)
  local function try(sample, body)
    local values = case.of_sample(plan.definition, sample, plan.params)
    return errors.try(function() return body(case.start(values)) end)
  end
  return { definition = plan.definition, try = try, play = case.play }
end

---@param plan Plan
---@param number integer
---@return Sample
---@return Pick
local function choose_board(plan, number)
  local definition, seed = plan.definition, core.derive_seed(plan.seed, number)
  if plan.board or plan.input then
    return { board = plan.board, text = plan.input }, random_samples.picker(seed)
  end
  local stage = (number - 1) * math.max(1, STAGES // plan.runs) % STAGES + 1
  local fill = number % 2 == 1 and random_samples.uneven_fill or random_samples.level_fill
  local sample, pick = random_samples.board(plan.dealer, seed, stage, fill, plan.size)
  -- Text that is only a board can be shrunk. It is the only way for `generate` to fill layers.
  local is_bare = not (
    definition.fields.read
    or definition.fields.case_count
    or definition.header[1]
  )
  if sample.text and is_bare then
    sample = { board = expectation.board(sample.text, definition.chars, "the generated board") }
  end
  return sample, pick
end

---@param plan Plan
---@param sample Sample
---@param pick Pick
local function choose_timing(plan, sample, pick)
  local fields, subject = plan.definition.fields, subject_of(plan)
  local has_own_timing = sample.text
    and (fields.read or samples.header_has(plan.definition, "steps"))
  -- With `steps_per_turn`, nothing happens but in a game.
  local needs_game = fields.steps_per_turn and fields.moves and not has_own_timing
  if plan.max_steps then
    sample.steps = pick(plan.max_steps)
  elseif (plan.max_moves or needs_game and 1 or 0) > 0 then
    sample.moves = {}
    sample.moves = random_samples.moves(subject, sample, pick, plan.max_moves)
  elseif not has_own_timing then
    random_samples.choose_timing(subject, sample, pick, plan.max_moves)
  end
end

---@param plan Plan
---@param number integer from 1
---@return Sample
local function new_sample(plan, number)
  local sample, pick = choose_board(plan, number)
  sample.seed, sample.steps, sample.moves = plan.seed + number - 1, plan.steps, plan.moves
  if not (plan.is_one_case or plan.steps or plan.moves) then choose_timing(plan, sample, pick) end
  return sample
end

-- ---- Trying them ----

---@param plan Plan
---@param judge property.Judge
---@param sample Sample
---@param failure PropertyVerdict
---@param number integer of the sample
---@return string
local function shrink_and_report(plan, judge, sample, failure, number)
  if plan.is_one_case then
    return report.failure(plan, "the property fails on this case", sample, failure.message)
  end
  local tries = 0
  local smallest, finished = shrink.minimise {
    best = sample,
    square = samples.header_has(plan.definition, "size"),
    fixed_size = plan.size ~= nil,
    fixed_board = plan.board ~= nil,
    fixed_timing = (plan.steps or plan.moves) ~= nil,
    least_steps = 1,
    is_spent = function() return tries >= MOST_SHRINKING_TRIES end,
    -- A smaller case must fail in the same way, or a lost tile could shrink into a cell out of range.
    fails = function(candidate)
      tries = tries + 1
      local found = judge(candidate)
      if found.way ~= failure.way then return false end
      failure = found
      return true
    end,
  }
  local form = "the property fails on case %d from seed %d, %s to this"
  local heading = form:format(number, plan.seed, finished and "shrunk" or "partly shrunk")
  return report.failure(plan, heading, smallest, failure.message)
end

---@param plan Plan
---@param counts property.Counts
local function check_enough_checked(plan, counts)
  local is_hopeless = counts.tried >= (plan.is_one_case and 1 or LEAST_TRIED)
    and counts.holds * MOST_TRIED_PER_CHECKED < counts.tried
  if is_hopeless then errors.fail("%s", report.too_few(counts)) end
end

---@param plan Plan
---@param counts property.Counts
local function check_has_run(plan, counts)
  local fields = plan.definition.fields
  local is_meant = plan.is_one_case or plan.steps or plan.moves or not (fields.step or fields.move)
  if not (counts.has_run or is_meant) then errors.fail("%s", report.idle(plan.definition)) end
end

---@param plan Plan
---@param judge property.Judge
---@return string? failure
local function search(plan, judge)
  local counts = { tried = 0, holds = 0, refused = 0, unchecked = 0, has_run = false }
  while counts.holds < plan.runs do
    counts.tried = counts.tried + 1
    local sample = new_sample(plan, counts.tried)
    local found = judge(sample)
    if found.status == "fails" then
      return shrink_and_report(plan, judge, sample, found, counts.tried)
    end
    if found.status == "refused" and not plan.moves and sample.moves and sample.moves[1] then
      -- It cannot be shrunk, since a smaller case is rightly refused once a move is no longer listed.
      return report.failure(
        plan,
        "the rule refuses a game of its own legal moves",
        sample,
        found.message
      )
    end
    counts[found.status] = counts[found.status] + 1
    counts.last_refusal = found.message or counts.last_refusal
    counts.has_run = counts.has_run or found.status == "holds" and not found.is_idle
    check_enough_checked(plan, counts)
  end
  check_has_run(plan, counts)
  return nil
end

---A check that could not be made is an error, and neither a pass nor a failure.
---@param framework Framework
---@param rule moongrid.Rule|string
---@param check moongrid.Property
---@param options? moongrid.PropertyOptions
---@return string? failure nil if the property holds
function property.check(framework, rule, check, options)
  if type(check) ~= "function" then
    errors.fail("expected a rule, a function and any options; the second is %s", errors.show(check))
  end
  local plan = plans.new(rule, options or {})
  local function judge(sample)
    return verdict.of(case.of_sample(plan.definition, sample, plan.params), check, framework)
  end
  if plan.is_one_case then return search(plan, judge) end
  return errors.quietly(search, plan, judge)
end

return property
