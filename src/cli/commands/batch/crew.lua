-- Shares parcels among worker processes, and hands their records on in the order of the input.
--
-- Parcels wait in one linked queue until every one before them is done. The queue is bounded, so
-- memory does not grow with the batch. A parcel's size adapts: large while scenarios are tiny, to
-- save on messages, and one at a time while they are slow, to keep every core busy.
local core = require "core"
local limits = require "cli.limits"
local worker = require "cli.commands.batch.worker"

local MOST_IN_PARCEL, QUICK_SECONDS = 512, 0.01
local MOST_QUEUED_PARCELS, MOST_QUEUED_BYTES = 4096, 4 << 20

---@class Queued: Parcel
---@field state "waiting"|"running"|"done"
---@field records? string as the worker packed them
---@field bytes integer
---@field next? Queued

---@class Hand
---@field socket integer
---@field child integer
---@field parcel? Queued
---@field since? number
---@field received string[]

---@class Crew
---@field job Job
---@field feed Feed
---@field jobs integer
---@field hands Hand[]
---@field head Queued a parcel that has been handed on
---@field tail Queued
---@field waiting Queued[] handed back, to be sent before any new one
---@field parcel_size integer
---@field queued_parcels integer
---@field queued_bytes integer
local Crew = {}
Crew.__index = Crew

---@param job Job
---@param feed Feed
---@param jobs integer
---@return Crew
function Crew.new(job, feed, jobs)
  local start = { state = "done" }
  local crew =
    { job = job, feed = feed, jobs = jobs, hands = {}, head = start, tail = start, waiting = {} }
  crew.parcel_size, crew.queued_parcels, crew.queued_bytes = 1, 0, 0
  return setmetatable(crew, Crew)
end

---@param after Queued
---@param parcel Parcel
---@return Queued
function Crew:enqueue(after, parcel)
  local queued = parcel --[[@as Queued]]
  queued.state, queued.bytes, queued.next, after.next = "waiting", 0, after.next, queued
  if self.tail == after then self.tail = queued end
  self.queued_parcels = self.queued_parcels + 1
  return queued
end

---@return Queued?
---@return integer? awaited a descriptor on which more input will come
function Crew:next_parcel()
  if self.waiting[1] then return table.remove(self.waiting) end
  while self.queued_parcels < MOST_QUEUED_PARCELS and self.queued_bytes < MOST_QUEUED_BYTES do
    local parcel, awaited = self.feed:next(self.parcel_size)
    if parcel and parcel.texts[1] then return self:enqueue(self.tail, parcel) end
    if not parcel or awaited then return nil, awaited end
  end
end

---@return Hand
function Crew:hire()
  local socket, child = core.fork()
  if not child then core.exit(pcall(worker.serve, self.job) and 0 or 1) end
  return { socket = socket, child = child, received = {} }
end

---Gives work to every idle hand, starting processes only as they are needed.
---@return integer? awaited
function Crew:hand_out()
  for place = 1, self.jobs do
    local hand = self.hands[place]
    if not (hand and hand.parcel) then
      local parcel, awaited = self:next_parcel()
      if not parcel then return awaited end
      hand = hand or self:hire()
      self.hands[place], hand.parcel, hand.since, parcel.state = hand, parcel, core.now(), "running"
      core.send(hand.socket, worker.pack(parcel))
    end
  end
end

---Finishes a parcel with the records of its first `count` scenarios, and queues the rest again.
---@param parcel Queued
---@param records string
---@param count integer
---@param size integer of the new parcels
function Crew:finish(parcel, records, count, size)
  local total = #parcel.texts
  for first = count + 1 + (total - count - 1) // size * size, count + 1, -size do
    local last = math.min(first + size - 1, total)
    local rest = { kind = parcel.kind, path = parcel.path, progress = parcel.progress }
    rest.numbers, rest.texts =
      table.move(parcel.numbers, first, last, 1, {}), table.move(parcel.texts, first, last, 1, {})
    table.insert(self.waiting, self:enqueue(parcel, rest))
  end
  parcel.state, parcel.records, parcel.bytes, parcel.texts = "done", records, #records, {}
  self.queued_bytes = self.queued_bytes + #records
end

---@param bytes string
---@return integer count of whole records
---@return integer length that they take
---@return boolean ended whether the end of the parcel follows them
local function count_records(bytes)
  local count, at = 0, 1
  while at + 5 + (bytes:byte(at) or 0) <= #bytes do
    local status_length = bytes:byte(at)
    if status_length == 0 then return count, at - 1, true end
    local past = at + status_length + 6 + string.unpack("<I4", bytes, at + status_length + 2)
    if past > #bytes + 1 then break end
    count, at = count + 1, past
  end
  return count, at - 1, false
end

---A worker that is ended for time has first written what it had finished, so the next scenario is to
---blame. After a crash that is not known, and the rest are tried one at a time.
---@param place integer
function Crew:bury(place)
  local hand = table.remove(self.hands, place)
  local status, signal = core.reap(hand.socket, hand.child)
  local parcel, bytes = hand.parcel, table.concat(hand.received)
  local count, length = count_records(bytes)
  local records = bytes:sub(1, length)
  if count < #parcel.texts and (status == 3 or #parcel.texts == 1) then
    count = count + 1
    records = records
      .. worker.record(
        self.job,
        parcel,
        count,
        limits.explain_death(status, signal, self.job.given.timeout)
      )
  end
  self:finish(parcel, records, count, 1)
end

---@param place integer
function Crew:listen(place)
  local hand = self.hands[place]
  local more = core.receive(hand.socket)
  if not more then return self:bury(place) end
  table.insert(hand.received, more)
  if more:byte(-1) ~= 0 then return end -- the mark that ends a parcel is all zeros
  local bytes, parcel = table.concat(hand.received), hand.parcel --[[@as Queued]]
  local count, length, ended = count_records(bytes)
  if not ended then return end
  local quick = core.now() - hand.since < QUICK_SECONDS
  if quick and count >= self.parcel_size then
    self.parcel_size = math.min(2 * self.parcel_size, MOST_IN_PARCEL)
  end
  if not quick then self.parcel_size = math.max(math.min(count, self.parcel_size) // 2, 1) end
  hand.parcel, hand.received = nil, {}
  self:finish(parcel, bytes:sub(1, length), count, self.parcel_size)
end

---@param report Report
---@return boolean go_on
function Crew:hand_on(report)
  while self.head.next and self.head.next.state == "done" do
    local parcel = self.head.next --[[@as Queued]]
    local records, at = assert(parcel.records), 1
    while at <= #records do
      local status, exit, text, past = string.unpack(worker.RECORD, records, at)
      if not report:add(status, exit, text) then return false end
      at = past
    end
    report.progress, parcel.records, self.head = parcel.progress, nil, parcel
    self.queued_parcels, self.queued_bytes =
      self.queued_parcels - 1, self.queued_bytes - parcel.bytes
  end
  return true
end

---@param report Report
function Crew:run(report)
  while true do
    self:hand_out()
    if not self:hand_on(report) then return end
    local sockets = { (self:hand_out()) }
    for _, hand in ipairs(self.hands) do
      sockets[#sockets + 1] = hand.parcel and hand.socket
    end
    if not sockets[1] then return end
    report:refresh()
    local ready = core.wait(sockets, 0.2)
    for place = #self.hands, 1, -1 do
      if ready[self.hands[place].socket] then self:listen(place) end
    end
  end
end

function Crew:__close()
  for _, hand in ipairs(self.hands) do
    core.reap(hand.socket, hand.child, true)
  end
  self.feed:close(true)
end

return Crew
