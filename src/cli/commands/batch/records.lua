-- Runs one scenario of a parcel, and makes its record. Scenarios run in worker processes, so that
-- one which cannot be stopped, or which crashes, takes nothing else with it.
local core = require "core"
local errors = require "script.runtime.errors"
local files = require "cli.files"
local judge = require "testing.judge"
local limits = require "cli.limits"
local loader = require "rule.loader"
local scenario = require "testing.scenario"
local scenario_files = require "testing.scenario_files"

local records = {}

-- A record as a worker sends it: its status, its exit status, and its text in the report's format.
local ENCODING = "<s1Bs4"

---@class Job what a batch has been asked to do
---@field given table<string, any> the flags
---@field settings Settings
---@field format Format
---@field replay fun(parcel: Parcel, index: integer): string

---@class Record: Verdict
---@field name string
---@field file string
---@field line? integer
---@field exit integer
---@field seconds number
---@field replay? string

---@param parcel Parcel
---@param index integer
---@return { spec: any, line: integer?, problem: string?, status: integer? }
local function parse_entry(parcel, index)
  local text = parcel.texts[index]
  if parcel.kind == "broken" then
    return { problem = text:sub(2), status = tonumber(text:sub(1, 1)) }
  end
  if parcel.kind == "lua" then return assert(load("return " .. text, "=scenario", "t", {}))() end
  if parcel.kind == "judge" then return {} end
  local ok, spec = pcall(scenario_files.parse_json, text)
  return { line = parcel.numbers[index], spec = ok and spec, problem = not ok and spec or nil }
end

---For --update: writes the answer that the rule gave as the judge file's answer.
---@param path string
---@param verdict Verdict
local function update_answers(path, verdict)
  for _, answer_path in ipairs((judge.answer_files(path))) do
    core.make_folder(loader.folder_of(answer_path))
    files.save(answer_path, verdict.answer)
  end
  verdict.status, verdict.message = "updated", nil
end

---@param job Job
---@param parcel Parcel
---@param spec any
---@return Verdict
local function run(job, parcel, spec)
  if parcel.kind ~= "judge" then
    return scenario.run(spec, loader.folder_of(parcel.path), job.settings)
  end
  local verdict = judge.run(parcel.path, job.settings)
  if job.given.update and verdict.status ~= "passed" then update_answers(parcel.path, verdict) end
  return verdict
end

---@param job Job
---@param parcel Parcel
---@param spec any
---@return Verdict
---@return integer exit
local function run_within_limits(job, parcel, spec)
  local ok, verdict = limits.try(job.given, parcel.path, run, job, parcel, spec)
  if ok and verdict.status == "unchecked" and job.given.strict then
    verdict.status, verdict.message = "failed", "nothing is expected of it, and --strict was given"
  end
  if ok then return verdict, verdict.status == "failed" and 1 or 0 end
  local exit, message = limits.explain(verdict)
  if errors.is_fatal(verdict.kind) then
    scenario.forget_rules()
    collectgarbage()
  end
  return { status = "error", message = message }, exit
end

---Runs a scenario, and gives its record, encoded.
---@param job Job
---@param parcel Parcel
---@param index integer
---@param death? string why its worker died; the scenario is then not run again, and this is its error
---@return string
function records.make(job, parcel, index, death)
  local started, entry = core.now(), parse_entry(parcel, index)
  local file = parcel.path == "-" and "standard input" or parcel.path
  local name = entry.line and file .. ":" .. entry.line or file
  if type(entry.spec) == "table" and type(entry.spec.name) == "string" then
    name = entry.spec.name
  end
  local filter = job.given.filter
  if
    filter
    and not entry.problem
    and not name:find(filter, 1, true)
    and not file:find(filter, 1, true)
  then
    return string.pack(ENCODING, "filtered", 0, "")
  end
  local verdict, exit =
    { status = "error", message = entry.problem or death },
    entry.problem and (entry.status or 2) or 3
  if not verdict.message then
    verdict, exit = run_within_limits(job, parcel, entry.spec)
  end
  local record = verdict --[[@as Record]]
  record.name, record.file, record.line, record.exit = name, file, entry.line, exit
  record.seconds, record.replay =
    core.now() - started, exit > 0 and job.replay(parcel, index) or nil
  return string.pack(ENCODING, record.status, exit, job.format.record(record))
end

---@param record string as `records.make` gives it
---@return string status
---@return integer exit
---@return string text
function records.decode(record)
  local status, exit, text = string.unpack(ENCODING, record)
  return status, exit, text
end

return records
