-- Forked worker processes, and a pool that shares tasks among them.
--
-- A worker starts as a copy of this process, so it already has every function and table that it
-- needs, and only strings travel: one request for each task, and any number of replies. A worker
-- that crashes or passes its time limit loses only its own task, and is replaced when one is next
-- needed. The pool has no queue: its caller decides what to submit whenever there is room.
--
-- No worker outlives this process. Workers ignore Ctrl-C, which ends their parent, and the system
-- then ends them (process.c).
local core = require "core"

local workers = {}

workers.MOST = 512

---The default of -j: one for each core that this process can keep busy.
---@return integer
function workers.default_count() return math.min(core.cores(), workers.MOST) end

-- ---- One worker ----

-- A worker's memory limit starts from the heap that it inherits, so garbage there would raise it.
local MOST_UNCOLLECTED_KIB = 2048
local collected_kib = 0

---@class Worker
---@field socket integer the parent's end; the other end is the worker's standard output
---@field pid integer
local Worker = {}
Worker.__index = Worker

---Runs `body` in a new process, which exits with 0 if it returns and with 1 if it raises an error.
---A process that has to be ended at its time limit exits with 3.
---@param body fun()
---@param prints_timeout? boolean whether it then also says so on standard error
---@return Worker
function workers.spawn(body, prints_timeout)
  if collectgarbage "count" > collected_kib + MOST_UNCOLLECTED_KIB then
    collectgarbage()
    collected_kib = collectgarbage "count"
  end
  local socket, pid = core.fork(prints_timeout)
  if not pid then core.exit(pcall(body) and 0 or 1) end
  return setmetatable({ socket = socket, pid = pid }, Worker)
end

---Closes the socket, and waits for the process to end.
---@param stop? boolean whether to end it first
---@return integer? status if it exited
---@return string? signal the name of the one that ended it otherwise
function Worker:reap(stop) return core.reap(self.socket, self.pid, stop) end

-- ---- Messages ----

-- On a socket, each message follows its length. A worker ends each task with an empty message.
local TASK_DONE, STANDARD_OUTPUT = "", 1

local pack_messages, write_bytes = core.pack_messages, core.write_bytes

---A socket delivers bytes in pieces of any size. The decoder takes each piece, and gives the
---messages that it completes. Pieces are joined only then, so a long message takes linear time.
---@return fun(piece: string): string[]
local function new_decoder()
  local pieces, size, needed = {}, 0, 0
  return function(piece)
    pieces[#pieces + 1], size = piece, size + #piece
    if size < needed then return {} end
    local messages, rest
    messages, rest, needed = core.unpack_messages(table.concat(pieces))
    pieces, size = { rest }, #rest
    return messages
  end
end

---In a pool's worker: sends a reply, which must not be empty. Replies are buffered until the task
---ends or `core.flush` is called. Reaching the time limit flushes them too, but a crash loses them.
---@param reply string
function workers.reply(reply) write_bytes(pack_messages(reply)) end

---In a pool's worker: serves requests until the parent has gone. The next request is sent only
---after this one's task has ended, so they arrive one at a time.
---@param serve fun(request: string)
local function serve_requests(serve)
  local decode = new_decoder()
  for piece in core.receive, STANDARD_OUTPUT do
    local requests = decode(piece)
    if requests[1] then
      serve(table.remove(requests))
      workers.reply(TASK_DONE)
      core.flush()
    end
  end
end

-- ---- The pool ----

---The callbacks run in the parent, during `Pool:wait`. Either of the last two ends the task.
---@class Task
---@field request string
---@field needs_new_worker? boolean whether it must be its worker's first task
---@field on_reply? fun(reply: string)
---@field on_replies? fun(replies: string[], bytes: integer) in its place, takes all that came together
---@field on_done? fun()
---@field on_death fun(status: integer?, signal: string?) takes the results of `Worker:reap`

---@class PoolWorker: Worker
---@field decode fun(piece: string): string[]
---@field task? Task nil while it is idle

---Declare a pool `<close>`, so that its workers are stopped however the caller ends.
---@class WorkerPool
---@field busy integer the number of tasks that have not ended
---@field private size integer
---@field private serve fun(request: string)
---@field private prints_timeout? boolean
---@field private workers PoolWorker[]
local Pool = {}
Pool.__index = Pool

---@param size integer the most workers; each is spawned only when there is a task for it
---@param serve fun(request: string) does one task in a worker, and calls `workers.reply`
---@param prints_timeout? boolean as for `workers.spawn`
---@return WorkerPool
function workers.pool(size, serve, prints_timeout)
  local pool = { size = size, serve = serve, prints_timeout = prints_timeout }
  pool.workers, pool.busy = {}, 0
  return setmetatable(pool, Pool)
end

---@return boolean
function Pool:has_room() return self.busy < self.size end

---@private
---@param must_be_new? boolean it then replaces an idle one, if there is any
---@return PoolWorker
function Pool:idle_worker(must_be_new)
  for index, worker in ipairs(self.workers) do
    if not worker.task then
      if not must_be_new then return worker end
      table.remove(self.workers, index):reap(true)
      break
    end
  end
  local worker = workers.spawn(function() serve_requests(self.serve) end, self.prints_timeout)
  ---@cast worker PoolWorker
  worker.decode = new_decoder()
  table.insert(self.workers, worker)
  return worker
end

---Starts a task at once. There must be room for it.
---@param task Task
function Pool:submit(task)
  assert(self:has_room(), "every worker is busy")
  local worker = self:idle_worker(task.needs_new_worker)
  worker.task, self.busy = task, self.busy + 1
  core.send(worker.socket, pack_messages(task.request))
end

---Reads what a busy worker has sent, or removes the worker if it has died.
---@private
---@param index integer
function Pool:receive(index)
  local worker = self.workers[index]
  local task, piece = assert(worker.task), core.receive(worker.socket)
  if not piece then
    table.remove(self.workers, index)
    self.busy = self.busy - 1
    return task.on_death(worker:reap())
  end
  local replies = worker.decode(piece)
  local is_done = replies[#replies] == TASK_DONE
  if is_done then table.remove(replies) end
  if task.on_replies then task.on_replies(replies, #piece) end
  for _, reply in ipairs(task.on_reply and replies or {}) do
    task.on_reply(reply)
  end
  if not is_done then return end
  worker.task, self.busy = nil, self.busy - 1
  return task.on_done and task.on_done()
end

---Waits until some worker has replied or died, and calls its task's callbacks.
---@param seconds number the longest to wait
---@param descriptor? integer something else whose input ends the wait
function Pool:wait(seconds, descriptor)
  local descriptors = { descriptor }
  for _, worker in ipairs(self.workers) do
    if worker.task then table.insert(descriptors, worker.socket) end
  end
  local ready = core.wait(descriptors, seconds)
  for index = #self.workers, 1, -1 do -- backwards, since a dead worker is removed
    if ready[self.workers[index].socket] then self:receive(index) end
  end
end

function Pool:__close()
  for _, worker in ipairs(self.workers) do
    worker:reap(true)
  end
end

return workers
