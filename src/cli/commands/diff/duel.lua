-- The two sides of `moongrid diff`: runs both on a sample, and says whether and how they differ.
local Runner = require "sim.runner"
local Palette = require "rule.palette"
local core = require "core"
local difference = require "testing.difference"
local errors = require "script.runtime.errors"
local frames = require "cli.display.frames"
local judge = require "testing.judge"
local limits = require "cli.limits"
local samples = require "testing.samples"

local MOST_FRAMES, MOST_STDERR_BYTES = 2000, 600

-- The exit statuses by which a shell says that it could not find or start a command.
local CANNOT_RUN = { [126] = true, [127] = true }

---@class Duel
---@field definition Definition the first rule, for which samples are made
---@field options Options[] of each rule
---@field other? Definition
---@field command? string in place of another rule
---@field names string[] as the user gave them
---@field given table<string, any> the flags
---@field style Style
local Duel = {}
Duel.__index = Duel

---@param fields Duel
---@return Duel
function Duel.new(fields) return setmetatable(fields, Duel) end

---@class Finding
---@field kind "fault"|"difference" only one side fails, or both finish and their results differ
---@field text string

---@class Side
---@field answer? judge.Answer
---@field board? judge.Answer
---@field problem? Error if the rule failed, or refused the case

---@param side 1|2
---@return Runner
function Duel:runner(side)
  return Runner.new(side == 2 and self.other or self.definition, self.options[side])
end

---Runs `body` on a started sim, within the limits.
---@param side 1|2
---@param sample Sample
---@param body fun(runner: Runner): any
---@return boolean ok
---@return any result or an Error
function Duel:try(side, sample, body)
  -- A sample with a board holds its own steps and moves, so that they can be shrunk. Only a sample
  -- that is text takes them from the flags, unless it has been given random moves.
  self.options[side].steps = not sample.board and self.given.steps or nil
  self.options[side].moves = not sample.board and (sample.moves or self.given.moves) or nil
  local runner = self:runner(side)
  local ok, result = limits.try(self.given, runner:definition().name, function()
    samples.start(runner, sample, self.definition)
    return body(runner)
  end)
  if not ok then result.message = select(2, limits.explain(result)) end
  return ok, result
end

---@param side 1|2
---@param sample Sample
---@return Side
function Duel:run(side, sample)
  local ok, result = self:try(side, sample, function(runner)
    runner:run()
    return {
      answer = judge.answer(runner, "answer"),
      board = self.other and judge.answer(runner, "board"),
    }
  end)
  return ok and result or { problem = result }
end

---The first rule's parameters, with --set applied.
---@return table<string, any>
function Duel:params()
  local values = {}
  for name, default in pairs(self.definition.params) do
    values[name] = self.options[1].params[name] or default
  end
  return values
end

---@param sample Sample
---@return string
---@return boolean bare
function Duel:text(sample)
  local other = self.other or self.definition
  local same_header = table.concat(other.header, " ") == table.concat(self.definition.header, " ")
    and other.fields.case_count == self.definition.fields.case_count
    and not other.fields.read
  if sample.board and not same_header then
    return sample.board:to_text(self.definition.chars or "") .. "\n", true
  end
  return samples.text(self.definition, sample, self:params())
end

---@param sample Sample
---@param ours Side
---@return Finding?
function Duel:against_program(sample, ours)
  local output, stderr, fault, status =
    core.run_program(self.command, (self:text(sample)), self.given.timeout)
  stderr = stderr:sub(-MOST_STDERR_BYTES):gsub("%s+$", ""):gsub("[%z\1-\8\11-\31]", "?")
  if CANNOT_RUN[status] then errors.refuse("cannot run the program: %s", stderr) end
  if fault then
    local text = "The program " .. fault .. (stderr ~= "" and ":\n" .. stderr or "")
    return { kind = "fault", text = text }
  end
  local problem =
    judge.compare(output:gsub("[%z\27]", "?"), { ours.answer }, self.definition.chars, self.style)
  return problem and { kind = "difference", text = "The answers differ: " .. problem }
end

---@param ours Side
---@param theirs Side
---@return Finding?
function Duel:against_rule(ours, theirs)
  if ours.problem and theirs.problem then return nil end
  local failure = ours.problem or theirs.problem
  if failure then
    local title = self.style.titles[ours.problem and 1 or 2]
    return { kind = "fault", text = string.format("Only one fails, %s: %s", title, failure.message) }
  end
  for _, name in ipairs { "answer", "board" } do
    local problem = judge.compare(ours[name].text, { theirs[name] }, self.other.chars, self.style)
    if problem then
      return { kind = "difference", text = string.format("The %ss differ: %s", name, problem) }
    end
  end
end

---@param sample Sample
---@return Finding?
---@return Error? problem why nothing could be compared
function Duel:compare(sample)
  local ours = self:run(1, sample)
  if self.command then
    return not ours.problem and self:against_program(sample, ours) or nil, ours.problem
  end
  local finding = self:against_rule(ours, self:run(2, sample))
  return finding, not finding and ours.problem or nil
end

---@param side 1|2
---@param sample Sample
---@return { frame: Frame, text: string, counts: string }[]
function Duel:record(side, sample)
  local list = {}
  self:try(side, sample, function(runner)
    local palette = Palette.new(runner:definition())
    runner:begin()
    repeat
      local frame = frames.take(runner, palette)
      list[#list + 1] = {
        frame = frame,
        text = palette:text(frame.codes),
        counts = frames.counts(frame, runner:definition()),
      }
    until #list == MOST_FRAMES or not runner:advance()
  end)
  return list
end

---Where two rules' runs first show something different.
---@param sample Sample
---@return string?
function Duel:first_difference(sample)
  local ours, theirs = self:record(1, sample), self:record(2, sample)
  local same_counters = table.concat(self.definition.fields.counters, " ")
    == table.concat(self.other.fields.counters, " ")
  for index = 1, math.min(#ours, #theirs) do
    local a, b = ours[index], theirs[index]
    local problem = a.text ~= b.text
      and (
        self.definition.chars == self.other.chars
          and difference.boards(a.frame.codes, b.frame.codes, self.definition.chars, self.style)
        or difference.texts(difference.lines(a.text), difference.lines(b.text), self.style)
      )
    if not problem and same_counters and a.counts ~= b.counts then
      problem = a.counts .. " against " .. b.counts
    end
    if problem then return string.format("They part at %s: %s", frames.title(a.frame), problem) end
  end
  local shorter = #ours < #theirs and 1 or 2
  local ending = #ours ~= #theirs and (shorter == 1 and ours or theirs)[math.min(#ours, #theirs)]
  return ending
      and string.format(
        "They part after %s, where only %s ends",
        frames.title(ending.frame),
        self.style.titles[shorter]
      )
    or nil
end

return Duel
