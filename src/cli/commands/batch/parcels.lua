-- A parcel is the unit of a batch's work: some scenarios of one source, not yet parsed.
local core = require "core"
local loader = require "rule.loader"

local parcels = {}

---@class Parcel
---@field kind "lua"|"jsonl"|"judge"|"pasted"|"broken"
---@field path string
---@field folder? string of the path; only in a worker
---@field numbers integer[] for each scenario, its line in JSONL or its position in its file
---@field texts string[] each scenario or JudgeTest; if broken, a digit of exit status and the cause
---@field progress? number the share of the batch that is done after this parcel, from 0 to 1

---@param count integer
---@return string format for string.pack
local function numbers_format(count) return ("j"):rep(count) end

---The texts come first, so that the list of messages can serve as the list of texts.
---@param parcel Parcel
---@return string
function parcels.encode(parcel)
  local numbers = string.pack(numbers_format(#parcel.numbers), table.unpack(parcel.numbers))
  return core.pack_messages(table.unpack(parcel.texts))
    .. core.pack_messages(numbers, parcel.path, parcel.kind)
end

---@param bytes string
---@return Parcel
function parcels.decode(bytes)
  local texts = core.unpack_messages(bytes)
  local kind, path, packed = table.remove(texts), table.remove(texts), table.remove(texts)
  local numbers = { string.unpack(numbers_format(#texts), packed) }
  table.remove(numbers) -- the position at which unpacking stopped
  return {
    kind = kind,
    path = path,
    folder = loader.folder_of(path),
    numbers = numbers,
    texts = texts,
  }
end

---The scenarios from index `from` on, as parcels of at most `size`.
---@param parcel Parcel
---@param from integer
---@param size integer
---@return Parcel[]
function parcels.split(parcel, from, size)
  local parts = {}
  for first = from, #parcel.texts, size do
    local last = math.min(first + size - 1, #parcel.texts)
    parts[#parts + 1] = {
      kind = parcel.kind,
      path = parcel.path,
      numbers = table.move(parcel.numbers, first, last, 1, {}),
      texts = table.move(parcel.texts, first, last, 1, {}),
      progress = parcel.progress,
    }
  end
  return parts
end

return parcels
