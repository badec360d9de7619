-- The words in which a property check fails.
local case = require "testing.property.case"
local errors = require "script.runtime.errors"
local move_text = require "rule.move_text"

local report = {}

---@param title string
---@param text string
---@return string
local function section(title, text)
  return title .. ":\n  " .. text:gsub("\n$", ""):gsub("\n", "\n  ")
end

---@param text string
---@return string literal on one line
local function quoted(text) return (("%q"):format(text):gsub("\\\n", "\\n")) end

---The options that make this the only case. They are also keys of a scenario.
---@param sample Sample
---@param text string
---@return string
local function as_options(sample, text)
  local rows = text:gsub("[^\n]+", quoted):gsub("\n", ", ")
  local options = { sample.board and "board = { " .. rows .. " }" or "input = " .. quoted(text) }
  if sample.steps then table.insert(options, "steps = " .. sample.steps) end
  if sample.moves then
    table.insert(options, "moves = " .. quoted(move_text.format_all(sample.moves)))
  end
  return table.concat(options, ", ") .. ", seed = " .. sample.seed
end

---@param plan Plan
---@param sample Sample
---@return string? section nil if the rule fails on the sample
local function result_of(plan, sample)
  local values = case.of_sample(plan.definition, sample, plan.params)
  local ok, text = errors.attempt(function() return tostring(case.run(values):sim()) end)
  if not ok then return nil end
  local moves = sample.moves and (sample.moves[1] and move_text.format_all(sample.moves) or "none")
  local title = moves and ("after the moves (%s)"):format(moves:gsub(",", ", "))
    or sample.steps and ("after %d step%s"):format(sample.steps, sample.steps == 1 and "" or "s")
    or "at the end"
  return section(title, text)
end

---@param plan Plan
---@param heading string
---@param sample Sample
---@param message string
---@return string
function report.failure(plan, heading, sample, message)
  local text = sample.text or sample.board:to_text(plan.definition.chars or "")
  local parts = { heading, section(sample.board and "board" or "input", text) }
  parts[#parts + 1] = errors.quietly(result_of, plan, sample)
  parts[#parts + 1] = message
  if not plan.is_one_case then
    parts[#parts + 1] = section("To try only this case, add the options", as_options(sample, text))
  end
  return table.concat(parts, "\n")
end

---Why too few cases were checked.
---@param counts property.Counts
---@return string
function report.too_few(counts)
  local parts =
    { ("the property was checked on %d of %d cases"):format(counts.holds, counts.tried) }
  if counts.unchecked > 0 then
    local form = "On %d it checked nothing: it must give true or false, or make an assertion."
    table.insert(parts, form:format(counts.unchecked))
  end
  if counts.refused > 0 then
    local form = "The rule refused %d, the last since: %s"
    table.insert(parts, form:format(counts.refused, counts.last_refusal))
  end
  if counts.tried > 1 then
    table.insert(parts, "If it needs boards of a certain kind, give 'generate', 'size' or 'board'.")
  end
  return table.concat(parts, "\n")
end

---Why a rule that has steps or moves never took one.
---@param definition Definition
---@return string
function report.idle(definition)
  local cause = definition.fields.moves and "no move was legal, or the game was over at once"
    or definition.fields.move and "the rule has no 'moves' hook to list its moves"
    or "the rule stopped at once"
  return ("no case took a step or made a move: %s\n"):format(cause)
    .. "If the property needs none, or plays its own, give moves = {}."
end

return report
