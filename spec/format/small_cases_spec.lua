-- The quick ways through a file of cases, against the ordinary reader and the loop in Lua.
local model = require "spec.support.model"
local shell = require "spec.support.shell"

-- MOONGRID_ROUNDS multiplies the number of random cases.
local ROUNDS = tonumber(os.getenv "MOONGRID_ROUNDS") or 1
local pick = model.pick

-- Either side of 64 and 128 cells, and of each 32 bytes of text up to the most that is read at once.
local SIZES = {
  { 1, 1 },
  { 4, 4 },
  { 4, 7 },
  { 3, 10 },
  { 6, 6 },
  { 8, 7 },
  { 8, 8 },
  { 5, 13 },
  { 1, 64 },
  { 64, 1 },
  { 12, 6 },
  { 10, 10 },
  { 8, 16 },
  { 1, 128 },
  { 96, 1 },
  { 97, 1 },
  { 128, 1 },
  { 3, 43 },
  { 12, 12 },
}

local KINDS = {
  integers = { key = "", cells = "0123456789", gap = " " },
  digits = { key = 'cells = "digits",', cells = "0123456789", gap = "" },
  letters = { key = 'symbols = ".ABCDEFGHIJKLMNOPQRSTUVWXYZ",', cells = ".ABCDEFGZ", gap = "" },
  scattered = { key = 'symbols = "~!0@Pa#1",', cells = "~!0@Pa#1", gap = "" },
}

local function random_rows(kind, size)
  local kinds, rows = math.random(#kind.cells), {}
  local cells = model.make(size[1], size[2], function()
    local at = math.random(kinds)
    return kind.cells:sub(at, at)
  end)
  for i, row in ipairs(cells) do
    rows[i] = table.concat(row, kind.gap)
  end
  return table.concat(rows, "\n") .. "\n"
end

-- Gives the cases, and their boards alone. Sizes come in runs, as the reader remembers a header.
local function random_cases(kind, count)
  local cases, boards, size = {}, {}, pick(SIZES)
  for i = 1, count do
    if math.random(5) == 1 then size = pick(SIZES) end
    boards[i] = random_rows(kind, size)
    cases[i] = ("%d %d\n%s"):format(size[1], size[2], boards[i])
  end
  return cases, boards
end

local function replace_byte(by)
  return function(case)
    local at = math.random(#case)
    return case:sub(1, at - 1) .. by:gsub("%%", case:sub(at, at):gsub("%%", "")) .. case:sub(at + 1)
  end
end

local function replace(pattern, by)
  return function(case) return (case:gsub(pattern, by, 1)) end
end

-- Some are errors, and some are only other spellings.
local EDITS = {
  replace_byte "",
  replace_byte "%%",
  replace_byte "?",
  replace_byte " ",
  replace_byte "\n",
  replace_byte "\r",
  replace_byte "\0",
  replace_byte "\xC1",
  replace_byte "é",
  replace_byte "b",
  replace_byte "-%",
  replace(".\n$", "\n"),
  replace("\n$", ""),
  replace("\n$", " \n"),
  replace("\n$", "\n\n"),
  replace("\n$", "\r\n"),
  replace("\n", "\r\n"),
  replace("[^\n]*\n$", ""),
  replace("[^\n]*\n$", "%0%0"),
  replace("^", " "),
  replace("^", "0"),
  replace("^%d+", "0"),
  replace("^%d+", "99999999999"),
  replace(" ", "\t"),
  replace(" ", (" "):rep(12)),
  replace("\n", " 3\n"),
  replace("\n", " "),
}

local LINE_ENDS = { "\n", "\n", "\r\n", "\r" }

local function instruction_sets(here)
  local found = {}
  for _, simd in ipairs { "portable", "avx2", "avx512" } do
    local prefix = "MOONGRID_SIMD=" .. simd .. " "
    if here:run(prefix .. "moongrid --version") == 0 then table.insert(found, prefix) end
  end
  return found
end

for name, kind in pairs(KINDS) do
  describe("a file of small cases in " .. name, function()
    local here = shell.scratch(before_each, after_each)

    before_each(function()
      math.randomseed(#name)
      here:rule(kind.key .. 'header = { "rows", "cols" }, step = function() end')
    end)

    it("is read right, wherever the buffer ends", function()
      local cases, boards = random_cases(kind, 1500)
      local expected =
        here:output("MOONGRID_DISABLE=plain,reuse moongrid run r.lua", table.concat(cases))
      assert(expected:gsub("\n+", "\n") == table.concat(boards), "the ordinary reader is wrong")
      for _, ending in ipairs { "\n", "\r\n", "\r" } do
        local text = table.concat(cases):gsub("\n", ending)
        for i, simd in ipairs(instruction_sets(here)) do
          here:write("cases.txt", i % 2 == 0 and text or text:sub(1, -#ending - 1))
          for _, command in ipairs {
            "%smoongrid run r.lua cases.txt",
            "cat cases.txt | %smoongrid run r.lua",
          } do
            command = command:format(simd)
            assert(expected == here:output(command), ("%s, with %q"):format(command, ending))
          end
        end
      end
    end)

    it("gives the ordinary reader's boards, errors and lines when one case is odd", function()
      local sets, refusals = instruction_sets(here), 0
      for i = 1, 2 * #EDITS * ROUNDS do
        local cases, at = random_cases(kind, 40), math.random(2, 12)
        cases[at] = EDITS[i % #EDITS + 1](cases[at])
        local text = table.concat(cases):gsub("\n", pick(LINE_ENDS))
        local expected = { here:run("MOONGRID_DISABLE=plain,reuse moongrid run r.lua", text) }
        assert.same(expected, { here:run(pick(sets) .. "moongrid run r.lua", text) }, cases[at])
        if expected[3]:find "line %d+" then refusals = refusals + 1 end
      end
      assert.is_true(refusals > #EDITS / 2)
    end)

    it("counts lines right up to an error at the end", function()
      local text = table.concat((random_cases(kind, 800)))
      local line = ("line %d,"):format(select(2, text:gsub("\n", "")) + 2)
      for _, ending in ipairs { "\n", "\r\n" } do
        here:fails(2, "moongrid run r.lua", ((text .. "1 1\n?\n"):gsub("\n", ending)), line)
      end
    end)
  end)
end

describe("the loop over cases in C", function()
  local here = shell.scratch(before_each, after_each)

  local FALL =
    'board:clear(board:runs(2)); board:gravity "down"; sim:count("c", board:row(1):count(board:ne(0)))'

  local RULES = {
    ["prints the board"] = { "", FALL },
    ["prints a counter"] = { 'answer = "c",', FALL },
    ["prints the last change"] = { 'answer = "last_change",', FALL },
    ["prints what a function answers"] = {
      "answer = function(board) return board:max() - 5 end,",
      FALL,
    },
    ["prints answers of mixed kinds"] = {
      'answer = function(board) return board:get(1, 1) == 2 and "two" or board:get(1, 1) end,',
      FALL,
    },
    ["prints a view"] = { "view = function(board) return board:ne(0) end,", FALL },
    ["runs setup and draws afresh"] = {
      "setup = function(board) board:fill_random(board:eq(0), 3) end,",
      FALL,
    },
    ["starts layers, phases and edges afresh"] = {
      'phases = 3, wrap = "vertical", answer = function(board, sim) return board:sum() + sim.layers.marks:sum() end,',
      'sim.layers.marks:add(sim.phase); board:shift "up"; board:wrap "none"; if sim.phase == 2 then sim:stop() end',
    },
    ["reports outcomes"] = { "", 'if board:get(1, 1) == 1 then sim:stop "won" end' },
    ["starts vars afresh"] = {
      "",
      "if board:get(1, 1) == 1 then sim.vars.n = 3 end; board:set(1, 1, sim.vars.n or 0)",
    },
    ["starts locals afresh"] = { "", "if board:get(1, 1) == 1 then n = 3 end; board:set(1, 1, n)" },
    ["keeps prints in order"] = { "", 'if board:get(1, 1) == 2 then print "two" end' },
    ["follows a board that changes size"] = { "", "board:transpose(); sim:stop()" },
    ["stops at an error"] = { "", 'if board:get(1, 1) == 7 then error "seven" end', 3 },
    ["stops at an error in an answer"] = {
      "answer = function(board) return 7 // (7 - board:get(1, 1)) end,",
      "",
      3,
    },
    ["stops at a cell with no symbol"] = { 'cells = "digits",', "board:fill(board:eq(9), 10)", 3 },
    ["stops at a run that never settles"] = {
      "",
      "if board:get(1, 1) == 7 then sim.layers.marks:assign(1 - sim.layers.marks) end",
      3,
    },
  }

  local function write_rule(header, rule)
    local hooks =
      'header = { %s }, layers = { "marks" }, counters = { "c" }, %s\nstep = function(board, sim) %s end'
    here:rule(hooks:format(header, rule[1], rule[2]), "local n = 0")
  end

  local function same_as_in_lua(flags, text)
    local command = "moongrid run r.lua --seed 3 " .. flags .. " 2>&1"
    local status, expected = here:run("MOONGRID_DISABLE=reuse " .. command, text)
    assert.same({ status, expected, "" }, { here:run(command, text) }, flags)
    return status, expected
  end

  local function cases_of(kind)
    math.randomseed(1)
    return (random_cases(kind, 300))
  end

  for claim, rule in pairs(RULES) do
    it(claim .. ", as the one in Lua does", function()
      write_rule('"rows", "cols"', rule)
      local text = table.concat(cases_of(rule[1]:find "digits" and KINDS.digits or KINDS.integers))
      assert.equal(rule[3] or 0, (same_as_in_lua("", text)))
      same_as_in_lua("--steps 2", text)
      same_as_in_lua("--print c --print board", text)
    end)
  end

  it("takes each case's step count, unless a flag gives one", function()
    write_rule(
      '"rows", "cols", "steps"',
      { 'answer = "c",', 'sim:count "c"; board:assign(9 - board)' }
    )
    local cases, counts = cases_of(KINDS.integers), {}
    for i, case in ipairs(cases) do
      counts[i] = pick { 0, 1, 2, 2, 2, 77, 1000000000000 }
      cases[i] = case:gsub("\n", " " .. counts[i] .. "\n", 1)
    end
    assert.same(
      { 0, table.concat(counts, "\n") .. "\n" },
      { same_as_in_lua("", table.concat(cases)) }
    )
    assert.same({ 0, ("5\n"):rep(#cases) }, { same_as_in_lua("--steps 5", table.concat(cases)) })
  end)

  it("writes to a file", function()
    write_rule('"rows", "cols"', RULES["prints the board"])
    local text = table.concat(cases_of(KINDS.integers))
    assert.equal("", (here:output("moongrid run r.lua -o out.txt", text)))
    assert.equal(select(2, same_as_in_lua("", text)), here:read "out.txt")
  end)
end)
