-- Plainly written scenarios take short cuts past Jansson, the board reader and the escapes. With
-- those turned off, every report must be the same.
local shell = require "spec.support.shell"

local function pick(list) return list[math.random(#list)] end

local function sometimes(odds, unusual, usual)
  return math.random(odds) == 1 and pick(unusual) or usual
end

local function repeated(count, make, separator)
  local items = {}
  for i = 1, count do
    items[i] = make()
  end
  return table.concat(items, separator)
end

local function comma() return sometimes(4, { ",", " , ", ",\t" }, ", ") end

local function words(text)
  local list = {}
  for word in text:gmatch "%S+" do
    table.insert(list, word)
  end
  return list
end

local NUMBERS =
  words [[0 -0 1 -1 2 3 01 -01 - +1 1. .5 -.5 2.0 -0.0 0.1 1.50 1e2 2E+0 1.5e-1 1e999 0x1
  2147483647 2147483648 -2147483648 -2147483649 999999999999999999 9223372036854775807
  9223372036854775808 -9223372036854775808 0.1234567890123456789012345678901234567890123 9007199254740994.0]]

local CHARACTERS =
  words [[a B 7 - = + @ # , ; < > & ' / \" \\ \/ \n \r \t \b \f \u0041 \u00e9 \u00E9 \u0000
  \u0001 \u001f \u007f \u0085 \ud83d\ude00 \ud83d \ude00 \uFFFF \u12 \u12g4 \x \ é 한 😀]]
for _, bytes in ipairs {
  " ",
  "\t",
  "\0",
  "\x7F",
  "\x80",
  "\x91",
  "\xC3",
  "\xC0\x80",
  "\xE0\x82\x80",
  "\xED\xA0\x80",
  "\xF0\x80\x81\x81",
  "\xF4\x90\x80\x80",
  "\xFF",
} do
  table.insert(CHARACTERS, bytes)
end

local function random_string()
  return '"' .. repeated(math.random(0, 3), function() return pick(CHARACTERS) end) .. '"'
end

local function random_value(depth)
  local function item() return random_value(depth + 1) end
  local function member() return pick { '"a"', '"b"', '"board"', '"\\u0061"' } .. ":" .. item() end
  local kind = math.random(depth < 3 and 5 or 3)
  return kind == 1 and pick(NUMBERS)
    or kind == 2 and random_string()
    or kind == 3 and sometimes(5, words "null tru falsey", pick { "true", "false", "[[1,2]]" })
    or kind == 4 and "[" .. repeated(math.random(0, 3), item, comma()) .. "]"
    or "{" .. repeated(math.random(0, 3), member, comma()) .. "}"
end

local ODD_CELLS = words [[a ? 0 01 -3 1234567890 1.0 , [ = é \n \r \t \u0020]]

-- Gives the same cells as a list of rows, as one string or as lists of cells.
local function random_board(cells, separator)
  local rows, cols, form = math.random(3), sometimes(60, { 0, 600 }, math.random(3)), math.random(3)
  local function cell() return sometimes(40, ODD_CELLS, pick(cells)) end
  local function row(between) return repeated(sometimes(40, { 0, 4 }, cols), cell, between) end
  local function line() return sometimes(40, { " " }, "") .. row(separator) end
  if form == 1 then
    return '"' .. repeated(rows, line, "\\n") .. sometimes(4, { "\\n", "\\n\\n", " " }, "") .. '"'
  end
  local function listed()
    return form == 3 and separator ~= "" and "[" .. row(comma()) .. "]" or '"' .. line() .. '"'
  end
  return "[" .. repeated(rows, listed, comma()) .. "]"
end

local STEP = "step = function(board) board:gravity 'down' end,"

-- Each rule's file, its cells, and what separates them.
local RULES = {
  { 'symbols = ".AB", header = { "rows", "cols", "steps" },' .. STEP, words ". A B", "" },
  { 'symbols = ".[,=",' .. STEP, words ". [ , =", "" },
  { 'symbols = ".é",' .. STEP, words ". é", "" },
  { 'symbols = { ["."] = 0, A = 5, B = -1 },' .. STEP, words ". A B", "" },
  { 'cells = "digits", header = { "rows", "cols" },' .. STEP, words "0 1", "" },
  { 'header = { "rows", "cols" },' .. STEP, words "0 1 -2 300", " " },
  { 'symbols = ".A",' .. STEP, words "0 1 2", " " },
  { "view = function(board) return board:to_text() end," .. STEP, words "0 1", " " },
  { "view = function(board) print 'seen'; return board:gt(0) end," .. STEP, words "0 1", " " },
  { 'extends = "life",', words ". O", "" },
  { 'header = { "size" }, case_count = true, symbols = ".A",' .. STEP, words ". A", "" },
}

local function board_scenario()
  local index = math.random(#RULES)
  local cells, separator = RULES[index][2], RULES[index][3]
  local board = random_board(cells, separator)
  local expected = sometimes(2, { board }, random_board(cells, separator))
  local form = '{"rule": "r%d.lua", "board": %s, "steps": %d, "expect": {"%s": %s}}'
  return form:format(index, board, math.random(0, 1), pick { "board", "answer" }, expected)
end

-- Its answer spells out the value that it was given.
local ECHO = [[params = { value = false }, answer = function(_, sim)
  local function show(value)
    if type(value) ~= "table" then return type(value) == "number" and ("%q"):format(value) or tostring(value) end
    local parts = {}
    for key, item in pairs(value) do table.insert(parts, key .. "=" .. show(item)) end
    return "{" .. table.concat(parts, ",") .. "}"
  end
  return show(sim.params.value)
end]]

local function echo_scenario()
  local key = sometimes(4, words "name rule board expect steps seed moves input nam names", "name")
  local form = '{"rule": "echo.lua",%s"board": "1 2", "params": {"value": %s}, "%s": %s}'
  local last = key == "name" and sometimes(9, NUMBERS, random_string()) or random_value(1)
  return form:format(pick { "", " " }, random_value(0), key, last)
end

local function damaged(line)
  local at = math.random(#line)
  local inserted = sometimes(2, words '" , : [ ] { } \\ 0 x', "")
  return line:sub(1, at - 1) .. inserted .. sometimes(9, { "" }, line:sub(at + math.random(0, 1)))
end

describe("the short cuts for plain scenarios", function()
  local here = shell.scratch(before_each, after_each)

  local function write_rule(name, fields)
    here:write(name, 'return require("moongrid").rule {' .. fields .. "}")
  end

  local function write_scenarios(count, make)
    write_rule("echo.lua", ECHO)
    for index, rule in ipairs(RULES) do
      write_rule("r" .. index .. ".lua", rule[1])
    end
    local function line() return math.random(8) == 1 and damaged(make()) or make() end
    math.randomseed(count)
    here:write("all.jsonl", "\n\n" .. repeated(count, line, "\n"))
  end

  local function report(format, disabled)
    local command = "MOONGRID_DISABLE=%s moongrid batch all.jsonl -j 1 --format %s"
    local status, out, notes = here:run(command:format(disabled, format))
    out = out:gsub('%d+%.%d%d%d%d%d%d([}\r"])', "0%1")
    return table.concat({ status, out, notes }, "\n")
  end

  -- Gives the report, which is too long to show whole if it differs.
  local function same_report(format, disabled)
    local quick, general = report(format, ""), report(format, disabled)
    local next_general = general:gmatch "[^\n]*"
    for line in quick:gmatch "[^\n]*" do
      assert.equal(next_general(), line)
    end
    assert.equal(#general, #quick)
    return quick
  end

  local function count(text, status) return select(2, text:gsub('"status":"' .. status, "")) end

  it("read random JSON as Jansson does", function()
    write_scenarios(20000, echo_scenario)
    local records = same_report("jsonl", "plain")
    assert.is_true(count(records, "unchecked") > 2000 and count(records, "error") > 2000)
  end)

  it("read random boards as the board reader does", function()
    write_scenarios(8000, board_scenario)
    local records = same_report("jsonl", "plain,reuse")
    assert.is_true(count(records, "passed") > 1000 and count(records, "failed") > 1000)
  end)

  it("leave a line that is long or deep to Jansson", function()
    write_rule("echo.lua", ECHO)
    local form, lines = '{"rule": "echo.lua", "board": "1 2", "params": {"value": %s}}\n', {}
    for size = 1, 40 do
      table.insert(lines, form:format(("["):rep(size) .. ("]"):rep(size)))
      table.insert(lines, form:format('"\\n' .. ("x"):rep(8110 + size) .. '"'))
      table.insert(lines, form:format("[" .. ("0,"):rep(4040 + size) .. "0]"))
    end
    here:write("all.jsonl", table.concat(lines))
    assert.equal(#lines, count(same_report("jsonl", "plain"), "unchecked"))
  end)

  for _, format in ipairs { "text", "csv", "tap", "junit" } do
    it("write the same " .. format, function()
      write_scenarios(3000, function() return pick { echo_scenario, board_scenario }() end)
      same_report(format, "plain,reuse")
    end)
  end
end)
