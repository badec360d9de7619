-- A parcel is the unit of a batch's work: some scenarios of one source, not yet parsed.
local parcels = {}

---@class Parcel
---@field kind "lua"|"jsonl"|"judge"|"broken"
---@field path string
---@field numbers integer[] for each scenario, its line in JSONL or its position in its file
---@field texts string[] each scenario; for a broken source, a digit of exit status and the cause
---@field progress? number the share of the batch that is done after this parcel, from 0 to 1

local HEADER, SCENARIO = "<s1s4", "<js4"

---@param parcel Parcel
---@return string
function parcels.encode(parcel)
  local parts = { string.pack(HEADER, parcel.kind, parcel.path) }
  for i, text in ipairs(parcel.texts) do
    parts[i + 1] = string.pack(SCENARIO, parcel.numbers[i], text)
  end
  return table.concat(parts)
end

---@param bytes string
---@return Parcel
function parcels.decode(bytes)
  local kind, path, at = string.unpack(HEADER, bytes)
  local numbers, texts = {}, {}
  while at <= #bytes do
    numbers[#numbers + 1], texts[#texts + 1], at = string.unpack(SCENARIO, bytes, at)
  end
  return { kind = kind, path = path, numbers = numbers, texts = texts }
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
