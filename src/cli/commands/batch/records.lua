-- Runs one scenario of a parcel, and makes its record. Scenarios run in worker processes, so that
-- one which cannot be stopped, or which crashes, takes nothing else with it.
local core = require "core"
local errors = require "script.runtime.errors"
local files = require "cli.files"
local judge = require "testing.judge"
local limits = require "cli.limits"
local loaded_rules = require "testing.loaded_rules"
local loader = require "rule.loader"
local scenario = require "testing.scenario"
local scenario_files = require "testing.scenario_files"

local records = {}

local READS_PLAIN = not core.is_disabled "plain"

-- The feed gives an empty text for a line that it had to pass over.
local LONG_LINE = "the line is longer than the limit of 64 MiB"

local parse_plain = core.parse_plain_scenario
local now, join, byte, sub = core.now, core.join, string.byte, string.sub

-- A worker sends a record as one byte, which is its place in this list, and then its text in the
-- report's format.
---@type { status: string, exit: integer }[]
local OUTCOMES = {
  { status = "filtered", exit = 0 },
  { status = "passed", exit = 0 },
  { status = "unchecked", exit = 0 },
  { status = "updated", exit = 0 },
  { status = "failed", exit = 1 },
  { status = "error", exit = 2 },
  { status = "error", exit = 3 },
}

---By status, and then by exit status.
---@type table<string, table<integer, string>>
local CODES = {}
for place, outcome in ipairs(OUTCOMES) do
  CODES[outcome.status] = CODES[outcome.status] or {}
  CODES[outcome.status][outcome.exit] = string.char(place)
end

---The whole record of a pass, in a format that has no text for one.
records.OMITTED_PASS = CODES.passed[0]

---@class Job what a batch has been asked to do
---@field given table<string, any> the flags
---@field settings Settings
---@field format Format
---@field replay fun(parcel: Parcel, index: integer): string

---@class Record: Verdict
---@field name string
---@field named_line? integer for a scenario of JSONL that has no name, and so is named by its line
---@field file string
---@field line? integer
---@field seconds number
---@field replay? string

---One table serves for every record. What may be large is cleared from it after each.
---@type Record
local record = { status = "error", name = "", file = "", seconds = 0 }

---@param parcel Parcel
---@param index integer
---@return any spec or a JudgeTest
---@return integer? line
---@return string? problem
---@return integer? exit for the problem, if not 2
local function parse_entry(parcel, index)
  local kind, text = parcel.kind, parcel.texts[index]
  if text == "" then return nil, parcel.numbers[index], LONG_LINE end
  if kind == "jsonl" then
    local ok, result = pcall(scenario_files.parse_json, text)
    if ok then return result, parcel.numbers[index] end
    return nil, parcel.numbers[index], result
  end
  if kind == "broken" then return nil, nil, text:sub(2), tonumber(text:sub(1, 1)) end
  local entry = assert(load("return " .. text, "=scenario", "t", {}))()
  if kind == "judge" then return entry end
  return entry.spec, entry.line, entry.problem, entry.status
end

---@param folder string
local function make_folders(folder)
  for slash in (folder .. "/"):gmatch "[^/]()/" do
    core.make_folder(folder:sub(1, slash - 1))
  end
end

---For --update: writes the answer that the rule gave as the judge file's answer.
---@param test JudgeTest
---@param verdict Verdict
local function update_answers(test, verdict)
  local paths = test.answers[1] and test.answers or { test.new_answer }
  if not paths[1] then
    errors.refuse "the name for its answer is taken by a file of another test"
  end
  for _, path in ipairs(paths) do
    if path:lower():find "%.gz$" then
      errors.refuse("%s is gzipped; unpack it to update it", path)
    end
    make_folders(loader.folder_of(path))
    files.save(path, verdict.answer)
  end
  verdict.status, verdict.message = "updated", nil
end

---@param job Job
---@param path string
---@param test JudgeTest
---@return string status
---@return string|integer answer
---@return string? message
local function run_judge_file(job, path, test)
  local verdict = judge.run(path, test, job.settings)
  if job.given.update and verdict.status ~= "passed" and not test.pasted then
    update_answers(test, verdict)
  end
  return verdict.status, verdict.answer, verdict.message
end

---@param job Job
---@param parcel Parcel
---@param spec any
---@param is_checked boolean as for `scenario.evaluate`
---@return string status
---@return integer exit
---@return string|integer|nil answer
---@return string? message
---@return boolean? is_out_of_memory
---@return string? note
local function run_within_limits(job, parcel, spec, is_checked)
  local given, path = job.given, parcel.path
  local ok, result, answer, message, note
  if parcel.kind == "judge" or parcel.kind == "pasted" then
    ok, result, answer, message = limits.try(given, path, run_judge_file, job, path, spec)
  else
    ok, result, answer, message, note =
      limits.try(given, path, scenario.evaluate, spec, parcel.folder, job.settings, is_checked)
  end
  if result == "unchecked" and given.strict then
    result, message = "failed", "nothing is expected of it, and --strict was given"
  end
  if ok then return result, result == "failed" and 1 or 0, answer, message, false, note end
  local failure = result --[[@as Error]]
  local exit, explanation = limits.explain(failure)
  if errors.is_fatal(failure.kind) then
    loaded_rules.forget()
    collectgarbage()
  end
  return "error", exit, nil, explanation, failure.kind == "memory"
end

---@param parcel Parcel
---@param spec any
---@param line? integer
---@return string name
---@return string file
local function names_of(parcel, spec, line)
  local file = parcel.path == "-" and "standard input" or parcel.path
  local name = type(spec) == "table" and spec.name
  return type(name) == "string" and name or line and join(file, ":", line) or file, file
end

---@param filter string
---@param name string
---@param file string
---@return boolean
local function matches(filter, name, file)
  return (name:find(filter, 1, true) or file:find(filter, 1, true)) ~= nil
end

---Runs a scenario, and gives its record, encoded.
---@param job Job
---@param parcel Parcel
---@param index integer
---@param started number the time
---@param death? string why its worker died; the scenario is then not run again, and this is its error
---@return string record
---@return number finished the time
---@return boolean? is_out_of_memory
function records.make(job, parcel, index, started, death)
  local filter = job.given.filter
  local plain = READS_PLAIN and parcel.kind == "jsonl" and parse_plain(parcel.texts[index]) or nil
  ---@type any, integer?, string?, integer?
  local spec, line, problem, exit = plain, parcel.numbers[index], nil, nil
  if not plain then
    spec, line, problem, exit = parse_entry(parcel, index)
  end
  if filter and not problem and not matches(filter, names_of(parcel, spec, line)) then
    return CODES.filtered[0], now()
  end
  local status, answer, message = "error", nil, problem or death
  local is_out_of_memory, note
  if message then
    exit = problem and (exit or 2) or 3
  else
    status, exit, answer, message, is_out_of_memory, note =
      run_within_limits(job, parcel, spec, plain ~= nil)
  end
  if note then errors.note(errors.placed(names_of(parcel, nil, line), note)) end
  local finished = now()
  if status == "passed" and job.format.omits_passes then return records.OMITTED_PASS, finished end
  record.name, record.file = names_of(parcel, spec, line)
  local is_named = type(spec) == "table" and spec.name
  record.named_line = parcel.kind == "jsonl" and not is_named and line or nil
  record.status, record.answer, record.message, record.line = status, answer, message, line
  record.seconds, record.replay = finished - started, exit > 0 and job.replay(parcel, index) or nil
  local text = job.format.record(record)
  record.name, record.answer, record.message, record.replay = "", nil, nil, nil
  return CODES[status][exit] .. text, finished, is_out_of_memory
end

---@param encoded string as `records.make` gives it
---@return string status
---@return integer exit
---@return string text
function records.decode(encoded)
  local outcome = OUTCOMES[byte(encoded)]
  return outcome.status, outcome.exit, sub(encoded, 2)
end

return records
