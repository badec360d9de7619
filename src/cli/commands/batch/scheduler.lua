-- Shares a batch's parcels among workers, and reports their records in the order of the input.
--
-- A parcel stays in a linked queue until it and every one before it are done. The queue is bounded,
-- so memory does not grow with the batch. A parcel's size adapts: large while scenarios are quick,
-- to save on messages, and one at a time while they are slow, to keep every core busy.
--
-- What earlier scenarios left in a worker, such as caches and spare planes, counts towards the
-- memory limit. So a scenario that reaches the limit is run again, alone in a new worker, and only
-- that result is reported.
local core = require "core"
local limits = require "cli.limits"
local parcels = require "cli.commands.batch.parcels"
local records = require "cli.commands.batch.records"
local workers = require "cli.host.workers"

local MOST_IN_PARCEL, MOST_QUEUED_PARCELS, MOST_QUEUED_BYTES = 512, 4096, 4 << 20
local RECORD_OVERHEAD = 16 -- the bytes of its place in a list
local QUICK_SECONDS, SLOW_SECONDS, REFRESH_SECONDS = 0.01, 0.05, 0.2

-- A reply that follows the record of a scenario which reached the memory limit. No record is this.
local OUT_OF_MEMORY = "\0"

---@class QueuedParcel: Parcel
---@field is_isolated? boolean whether it is one scenario, for a new worker
---@field records? string[] encoded; nil until it is done
---@field bytes integer in its records
---@field next? QueuedParcel

---@class Scheduler
---@field job Job
---@field feed Feed
---@field pool WorkerPool
---@field head QueuedParcel the last one reported, which the queue follows
---@field tail QueuedParcel
---@field retries QueuedParcel[] what workers left undone, to be sent before any new parcel
---@field parcel_size integer
---@field queued_parcels integer
---@field queued_bytes integer
local Scheduler = {}
Scheduler.__index = Scheduler

---In a worker: replies with each scenario's record. If the parcel proves slow it stops early, so
---that other workers can share the rest.
---@param job Job
---@param parcel Parcel
local function run_parcel(job, parcel)
  local make, reply, time = records.make, workers.reply, core.now()
  local deadline = time + SLOW_SECONDS
  for index = 1, #parcel.texts do
    local record, is_out_of_memory
    record, time, is_out_of_memory = make(job, parcel, index, time)
    reply(record)
    if is_out_of_memory then return reply(OUT_OF_MEMORY) end
    if time > deadline then break end
  end
end

---@param job Job
---@param feed Feed
---@param pool_size integer
---@return Scheduler
function Scheduler.new(job, feed, pool_size)
  local function serve(request) return run_parcel(job, parcels.decode(request)) end
  local start = {}
  return setmetatable({
    job = job,
    feed = feed,
    pool = workers.pool(pool_size, serve),
    head = start,
    tail = start,
    retries = {},
    parcel_size = 1,
    queued_parcels = 0,
    queued_bytes = 0,
  }, Scheduler)
end

---@param after QueuedParcel
---@param parcel Parcel
---@return QueuedParcel
function Scheduler:enqueue(after, parcel)
  local queued = parcel --[[@as QueuedParcel]]
  queued.bytes, queued.next, after.next = 0, after.next, queued
  if self.tail == after then self.tail = queued end
  self.queued_parcels = self.queued_parcels + 1
  return queued
end

---@return QueuedParcel? parcel nil if the queue is full, or the input has ended or not yet arrived
---@return integer? awaited a descriptor on which more input will come
function Scheduler:next_parcel()
  if self.retries[1] then return table.remove(self.retries) end
  while self.queued_parcels < MOST_QUEUED_PARCELS and self.queued_bytes < MOST_QUEUED_BYTES do
    local parcel, awaited = self.feed:next(self.parcel_size)
    if parcel and parcel.texts[1] then return self:enqueue(self.tail, parcel) end
    if not parcel or awaited then return nil, awaited end
  end
end

---Marks a parcel done. The scenarios that have no record yet follow it in the queue as new parcels.
---@param parcel QueuedParcel
---@param finished string[] the records of its first scenarios
---@param size integer of the new parcels
function Scheduler:finish(parcel, finished, size)
  local rest = parcels.split(parcel, #finished + 1, size)
  for i = #rest, 1, -1 do
    table.insert(self.retries, self:enqueue(parcel, rest[i]))
  end
  parcel.records, parcel.texts, self.queued_bytes = finished, {}, self.queued_bytes + parcel.bytes
end

---Doubles the size of parcels after a full one that was quick, and halves it after a slow one.
---@param count integer the scenarios that a worker has just run
---@param seconds number
function Scheduler:adapt_parcel_size(count, seconds)
  if seconds >= QUICK_SECONDS then
    self.parcel_size = math.max(math.min(count, self.parcel_size) // 2, 1)
  elseif count >= self.parcel_size then
    self.parcel_size = math.min(2 * self.parcel_size, MOST_IN_PARCEL)
  end
end

---A worker that is ended at its time limit (status 3) has sent every record that it made, so the
---next scenario is the cause. A crash may lose records, so the rest are then run one at a time,
---until the crash comes in a parcel of one.
---@param parcel QueuedParcel
---@param finished string[]
---@param status? integer
---@param signal? string
function Scheduler:recover(parcel, finished, status, signal)
  if #finished < #parcel.texts and (status == 3 or #parcel.texts == 1) then
    local death = limits.explain_death(status, signal, self.job.given.timeout)
    table.insert(finished, (records.make(self.job, parcel, #finished + 1, core.now(), death)))
  end
  self:finish(parcel, finished, 1)
end

---@param parcel QueuedParcel
---@param finished string[] records, of which the last is of a scenario that ran out of memory
function Scheduler:isolate_last(parcel, finished)
  if parcel.is_isolated then return self:finish(parcel, finished, 1) end
  table.remove(finished)
  self:finish(parcel, finished, 1)
  parcel.next.is_isolated = true
end

---@param parcel QueuedParcel
function Scheduler:submit(parcel)
  local finished, started, is_out_of_memory = {}, core.now(), false
  self.pool:submit {
    request = parcels.encode(parcel),
    needs_new_worker = parcel.is_isolated,
    on_replies = function(replies, bytes)
      if replies[#replies] == OUT_OF_MEMORY then
        is_out_of_memory, replies[#replies] = true, nil
      end
      table.move(replies, 1, #replies, #finished + 1, finished)
      parcel.bytes = parcel.bytes + bytes + #replies * RECORD_OVERHEAD
    end,
    on_done = function()
      if is_out_of_memory then return self:isolate_last(parcel, finished) end
      self:adapt_parcel_size(#finished, core.now() - started)
      self:finish(parcel, finished, self.parcel_size)
    end,
    on_death = function(status, signal) self:recover(parcel, finished, status, signal) end,
  }
end

---@return integer? awaited a descriptor, if a worker is left idle until input comes on it
function Scheduler:fill_pool()
  while self.pool:has_room() do
    local parcel, awaited = self:next_parcel()
    if not parcel then return awaited end
    self:submit(parcel)
  end
end

---Reports and removes the parcels at the front of the queue that are done.
---@param report Report
---@return boolean go_on false after a failure under --fail-fast
function Scheduler:report_done(report)
  while self.head.next and self.head.next.records do
    local parcel = self.head.next --[[@as QueuedParcel]]
    if not report:add_all(parcel.records) then return false end
    report.progress, parcel.records, self.head = parcel.progress, nil, parcel
    self.queued_parcels = self.queued_parcels - 1
    self.queued_bytes = self.queued_bytes - parcel.bytes
  end
  return true
end

---@param report Report
function Scheduler:run(report)
  while true do
    self:fill_pool() -- first, so that the workers are busy while records are written
    if not self:report_done(report) then return end
    local awaited = self:fill_pool() -- again, since the queue may have been full
    if self.pool.busy == 0 and not awaited then return end
    report:refresh()
    self.pool:wait(REFRESH_SECONDS, awaited)
  end
end

function Scheduler:__close()
  self.pool:__close()
  self.feed:close(true)
end

return Scheduler
