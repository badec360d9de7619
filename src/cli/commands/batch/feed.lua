-- Turns a batch's sources into parcels of work, reading no further than it is asked to.
-- A user's code never runs in this process: a worker runs each .scenario.lua file, and sends back
-- its scenarios as lines.
local JsonSplitter = require "testing.json_splitter"
local core = require "core"
local errors = require "script.runtime.errors"
local files = require "cli.files"
local limits = require "cli.limits"
local pasted_tests = require "testing.pasted_tests"
local scenario_files = require "testing.scenario_files"
local workers = require "cli.host.workers"

local MOST_BYTES = 64 << 10

---A source that is being read line by line.
---@class Stream
---@field input core.Input
---@field bytes integer so far
---@field size? integer in bytes, if it is known
---@field file? file* of JSONL
---@field splitter? JsonSplitter until the file proves to have a scenario on each line
---@field split? { texts: string[], numbers: integer[], taken: integer } what the splitter has found
---@field has_ended? boolean
---@field worker? Worker which lists a .scenario.lua file, or one with pasted answers

---@class Feed
---@field sources Source[]
---@field given table<string, any> the flags
---@field settings Settings
---@field at integer the source being read
---@field seen integer scenarios so far, in all shards
---@field stream? Stream
local Feed = {}
Feed.__index = Feed

---@param found Source[]
---@param given table<string, any>
---@param settings Settings
---@return Feed
function Feed.new(found, given, settings)
  return setmetatable(
    { sources = found, given = given, settings = settings, at = 1, seen = 0 },
    Feed
  )
end

---Plain data as one line of Lua.
---@param value any
---@return string
local function literal(value)
  if type(value) ~= "table" then return (string.format("%q", value):gsub("\\\n", "\\n")) end
  local fields = {}
  for key, item in pairs(value) do
    fields[#fields + 1] = "[" .. literal(key) .. "]=" .. literal(item)
  end
  return "{" .. table.concat(fields, ",") .. "}"
end

---In a worker: writes the list's size in bytes, for the progress bar, and then a line for each
---scenario of a file. If the file raises an error, the scenarios before it are kept and the error is
---listed last. If it reaches a limit they are dropped, since the list may have been endless.
---@param source Source
---@param given table<string, any>
---@param settings Settings
local function list_scenarios(source, given, settings)
  local lines, bytes = {}, 0
  local function add(entry)
    lines[#lines + 1] = literal(entry)
    bytes = bytes + #lines[#lines] + 1
  end
  local function found(line, spec, fault) add { line = line, spec = spec, problem = fault } end
  local ok, problem = limits.try(given, source.path, function()
    if source.kind == "pasted" then return pasted_tests.list(source, settings, found) end
    scenario_files.run_lua(source.path, found)
  end)
  local fatal = not ok and errors.is_fatal(problem.kind)
  if fatal then
    lines, bytes = {}, 0
  end
  if not ok then
    local status, message = limits.explain(problem)
    add {
      line = tonumber(message:match "^[^\n]-:(%d+): "),
      problem = message,
      status = fatal and status or 2,
    }
  end
  core.write(bytes)
  for _, line in ipairs(lines) do
    core.write(line)
  end
end

---@param source Source
function Feed:open(source)
  local stream = { bytes = 0 }
  if source.kind ~= "jsonl" then
    stream.worker = workers.spawn(function() list_scenarios(source, self.given, self.settings) end)
  else
    stream.file = files.open(source.path)
    local kind, size = core.file_kind(source.path)
    if kind == "file" and source.path ~= "-" then stream.size = size end
    stream.split = { texts = {}, numbers = {}, taken = 0 }
    stream.splitter = JsonSplitter.new(function(text, line)
      table.insert(stream.split.texts, text)
      table.insert(stream.split.numbers, line)
    end)
  end
  stream.input = core.input(stream.file or stream.worker.socket, source.path, nil, {})
  self.stream = stream
end

---Closes the source that is being read.
---@param stop? boolean whether to end its worker, if that is still running
---@return string? death why the worker that listed the scenarios did not finish
function Feed:close(stop)
  local stream = self.stream
  self.stream = nil
  if not stream then return nil end
  stream.input:close()
  if stream.file and stream.file ~= io.stdin then stream.file:close() end
  if not stream.worker then return nil end
  local status, signal = stream.worker:reap(stop)
  return status ~= 0 and limits.explain_death(status, signal, self.given.timeout) or nil
end

---Counts the scenarios from index `first` on, and removes those that --only or --shard leaves out.
---@param parcel Parcel
---@param first integer
function Feed:select(parcel, first)
  local shard, only = self.given.shard, parcel.kind ~= "broken" and self.given.only
  local numbers, texts, kept = parcel.numbers, parcel.texts, first - 1
  if not (shard or only) then
    self.seen = self.seen + #texts - kept
    return
  end
  for index = first, #texts do
    local number, text = numbers[index], texts[index]
    numbers[index], texts[index] = nil, nil
    if not only or number == only then
      self.seen = self.seen + 1
      if not shard or (self.seen - 1) % shard.count == shard.index - 1 then
        kept = kept + 1
        numbers[kept], texts[kept] = number, text
      end
    end
  end
end

---Gives the splitter the next line that has arrived, or tells it that there are no more.
---@param stream Stream
local function split_line(stream)
  local splitter, texts, numbers = assert(stream.splitter), {}, {}
  local bytes = stream.input:append_lines(texts, numbers, 1, 0)
  stream.bytes, stream.split = stream.bytes + bytes, { texts = {}, numbers = {}, taken = 0 }
  if texts[1] then splitter:add_line(texts[1], numbers[1]) end
  if bytes == 0 then splitter:finish() end
  if bytes == 0 or splitter.layout == "lines" then stream.splitter = nil end
  stream.has_ended = bytes == 0
end

---Reads at least one line, which must have arrived.
---@param stream Stream
---@param parcel Parcel
---@param most integer
local function read_more(stream, parcel, most)
  if stream.splitter then return split_line(stream) end
  if stream.worker and not stream.size then
    local line = stream.input:raw_line()
    stream.size, stream.has_ended = line and math.tointeger(tonumber(line)), not line
    return
  end
  local skipped = stream.worker and 1 or 0
  local bytes = stream.input:append_lines(parcel.texts, parcel.numbers, most, skipped)
  stream.bytes, stream.has_ended = stream.bytes + bytes, bytes == 0
end

---@param parcel Parcel
---@param most integer
---@return "ended"|integer|nil state a descriptor, if the next line has not arrived
function Feed:read_lines(parcel, most)
  local stream = assert(self.stream)
  local input, start = stream.input, stream.bytes
  while #parcel.texts < most and stream.bytes - start < MOST_BYTES do
    local first, split = #parcel.texts + 1, stream.split
    if split and split.taken < #split.texts then
      split.taken = split.taken + 1
      parcel.texts[first], parcel.numbers[first] =
        split.texts[split.taken], split.numbers[split.taken]
    elseif stream.has_ended then
      return "ended"
    else
      local awaited = input:awaited()
      if awaited then return awaited end
      read_more(stream, parcel, most)
    end
    self:select(parcel, first)
  end
end

---Replaces the present source with a broken one, so that its failure is reported after the
---scenarios that were read from it.
---@param status integer
---@param problem string
function Feed:mark_broken(status, problem)
  self.sources[self.at] =
    { kind = "broken", path = self.sources[self.at].path, problem = problem, status = status }
end

---@param parcel Parcel
---@param most integer
---@return integer? awaited
function Feed:fill_from_stream(parcel, most)
  local ok, state = errors.try(function()
    if not self.stream then self:open(self.sources[self.at]) end
    return self:read_lines(parcel, most)
  end)
  if ok and state ~= "ended" then
    local size = self.stream.size
    parcel.progress = size
      and (self.at - 1 + math.min(self.stream.bytes / math.max(size, 1), 1)) / #self.sources
    return state --[[@as integer?]]
  end
  local death = self:close(not ok)
  if not ok then return self:mark_broken(limits.explain(state)) end
  if death then return self:mark_broken(3, death) end
  self.at = self.at + 1
end

---The next parcel, which may be empty; nil when there are no more.
---@param most integer scenarios
---@return Parcel?
---@return integer? awaited a descriptor to wait for before asking again
function Feed:next(most)
  local source = self.sources[self.at]
  if not source then return nil end
  local parcel = {
    kind = source.kind,
    path = source.path,
    numbers = {},
    texts = {},
    progress = self.at / #self.sources,
  }
  if source.kind ~= "judge" and source.kind ~= "broken" then
    return parcel, self:fill_from_stream(parcel, most)
  end
  parcel.numbers[1] = 1
  parcel.texts[1] = source.test and literal(source.test) or (source.status or 2) .. source.problem
  self:select(parcel, 1)
  self.at = self.at + 1
  return parcel
end

return Feed
