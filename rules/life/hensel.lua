-- Isotropic non-totalistic rules, in Alan Hensel's notation: B2-a/S12, or 12/2-a/4 with Generations.
-- A letter after a count picks one arrangement of that many neighbours, turned and mirrored in any way.
local hensel = {}

-- Each neighbour's bit in a block's number, clockwise from the north, and the centre's.
local RING, CENTRE = { [0] = 128, 64, 8, 1, 2, 4, 32, 256 }, 16

-- One way to lay out each letter, as places in the ring. For 5 to 8 neighbours, a letter names the
-- arrangement of the dead ones. 0 and 8 neighbours have one arrangement, with no letter.
-- stylua: ignore
local ARRANGEMENTS = {
  [0] = { [""] = "" },
  { c = "1", e = "0" },
  { c = "13", e = "02", k = "03", a = "01", i = "04", n = "15" },
  { c = "135", e = "024", k = "025", a = "012", i = "123", n = "013", y = "035", q = "015",
    j = "023", r = "014" },
  { c = "1357", e = "0246", k = "0235", a = "0123", i = "0134", n = "1235", y = "0135", q = "0125",
    j = "0245", r = "0124", t = "0345", w = "1245", z = "0145" },
}

---For each count of neighbours, the set of its letters that are chosen.
---@alias life.Letters table<integer, table<string, true>>

---@param count integer
---@return table<string, string>
local function arrangements_of(count) return ARRANGEMENTS[math.min(count, 8 - count)] end

---As in Life-like rules, survival is first unless a B or an S says otherwise.
---@param body string
---@return string? survival
---@return string? birth
---@return string? states
local function split(body)
  body = body:gsub("_", "/"):gsub("([^/])([bsg])", "%1/%2")
  local states, rest = body:match "^[cg](%d+)/(.*)$"
  if not states then
    rest, states = body:match "^(.*)/[cg](%d+)$"
  end
  if not states then
    rest, states = body:match "^(.*/.*)/(%d+)$"
  end
  local first, a, slash, second, b = (rest or body):match "^([bs]?)([^/]*)(/?)([bs]?)([^/]*)$"
  if not first or first .. slash == "" or first == second and first ~= "" then return nil end
  if first == "b" or second == "s" then return b, a, states end
  return a, b, states
end

---@param part string such as "2-a3ce4"
---@param refuse fun(cause: string)
---@return life.Letters
local function read_letters(part, refuse)
  local chosen = {}
  local rest = part:gsub("(%d)(%-?)(%a*)", function(digit, minus, letters)
    local count = tonumber(digit) --[[@as integer]]
    if count > 8 then refuse "counts 9 neighbours where there are 8" end
    for letter in letters:gmatch "." do
      if not arrangements_of(count)[letter] then
        refuse(("has %d%s, which is no arrangement of neighbours"):format(count, letter))
      end
    end
    chosen[count] = chosen[count] or {}
    for letter in pairs(arrangements_of(count)) do
      local is_listed = letters:find(letter) ~= nil
      if letters == "" or is_listed == (minus == "") then chosen[count][letter] = true end
    end
    return ""
  end)
  if rest ~= "" then refuse "is not a non-totalistic rule like B2-a/S12 or 12/2ce/4" end
  return chosen
end

---The shortest spelling, as Golly gives it.
---@param chosen life.Letters
---@return string
local function spell(chosen)
  local text = ""
  for count, letters in pairs(chosen) do
    local with, without = "", "-"
    for letter in pairs(arrangements_of(count)) do
      if letters[letter] then
        with = with .. letter
      else
        without = without .. letter
      end
    end
    if next(letters) then
      text = text .. count .. (without == "-" and "" or #without < #with and without or with)
    end
  end
  return text
end

---@param blocks table<integer, true>
---@param places string
---@param inverted integer the bits to flip in each block
local function add_images(blocks, places, inverted)
  for turn = 0, 6, 2 do
    for sense = -1, 1, 2 do
      local block = 0
      for place in places:gmatch "." do
        block = block | RING[(turn + sense * tonumber(place)) % 8]
      end
      blocks[block ~ inverted] = true
    end
  end
end

---@param blocks table<integer, true>
---@param chosen life.Letters
---@param centre integer
local function add_blocks(blocks, chosen, centre)
  for count, letters in pairs(chosen) do
    for letter in pairs(letters) do
      add_images(blocks, arrangements_of(count)[letter], (count > 4 and 511 - CENTRE or 0) | centre)
    end
  end
end

---@param text string without spaces or bounds
---@param refuse fun(cause: string)
---@return life.Law
function hensel.parse(text, refuse)
  if text:find "[VvHh]$" then
    refuse "is non-totalistic, which is supported only with all 8 neighbours, or as a MAP rule"
  end
  local survival, birth, states = split(text:lower())
  if not survival then refuse "is not a non-totalistic rule like B2-a/S12 or 12/2ce/4" end
  local s = read_letters(survival --[[@as string]], refuse)
  local b = read_letters(birth --[[@as string]], refuse)
  local blocks, law = {}, { states = tonumber(states) or 2, lively_blocks = {} }
  add_blocks(blocks, s, CENTRE)
  add_blocks(blocks, b, 0)
  for block = 0, 511 do
    if blocks[block] then table.insert(law.lively_blocks, block) end
  end
  law.name = law.states == 2 and "B" .. spell(b) .. "/S" .. spell(s)
    or spell(s) .. "/" .. spell(b) .. "/" .. law.states
  return law
end

return hensel
