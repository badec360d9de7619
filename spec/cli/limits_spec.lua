-- What is past a limit of docs/limits.md is refused by name, before it can cost much.
local shell = require "spec.support.shell"

describe("within 5 seconds of processor time and 400 MiB,", function()
  local here = shell.scratch(before_each, after_each)

  -- The sanitizers reserve terabytes of addresses.
  local CAPS = shell.sanitized and "" or "ulimit -t 5 -v 409600; "
  local function endless(text) return ("yes %s | tr -d '\\n' | "):format(shell.quoted(text)) end
  local function nested(open, middle, close) return open:rep(100000) .. middle .. close:rep(100000) end

  for name, case in pairs {
    ["a header of too many rows"] = { "moongrid run friends4", "1048577 1\nA", "size limit" },
    ["a header of too many cells"] = { "moongrid run friends4", "32768 32769\nA", "size limit" },
    ["a header with no board behind it"] = {
      "moongrid run friends4",
      "32768 32768\nA",
      "32768 were expected",
    },
    ["endless rows"] = { "yes A | moongrid run friends4", "", "1048576 rows and columns" },
    ["too long a row"] = { "moongrid run friends4", ("A"):rep(1048577), "1048576 rows and columns" },
    ["a huge run in RLE"] = { "moongrid run life", "40000$40000o!", "1073741824 cells" },
    ["a huge universe"] = { "moongrid run life --set rule=B3/S23:T99999", "o!", "size limit" },
    ["a huge --size"] = { "moongrid sweep puyo --size 99999x99999", "", "1073741824 cells" },
    ["an endless line"] = { endless "A" .. "moongrid run friends4", "", "limit of 64 MiB" },
    ["an endless line of JSON"] = { endless "[" .. "moongrid batch -", "", "limit of 64 MiB" },
    ["endless titles"] = { "yes 'A title.' | moongrid run bomberman", "", "line 1" },
    ["a board in too many brackets"] = {
      "moongrid run match3",
      nested("[", "1", "]"),
      "line 1, column 51: the brackets are nested too deeply",
    },
    ["JSON that nests too deeply"] = {
      "moongrid batch -",
      nested("[", "1", "]"),
      "maximum parsing depth",
    },
  } do
    it(name .. " is refused", function()
      local status, out, err = here:run(CAPS .. case[1], case[2])
      assert.matches(case[3], out .. err, 1, true)
      assert.equal(2, status)
    end)
  end

  for name, case in pairs {
    ["a huge grid"] = { "moongrid.grid(1 << 20, 1 << 20)", "1073741824 cells" },
    ["a huge margin"] = { "board:pad(1 << 19)", "1073741824 cells" },
    ["a huge ring"] = { "moongrid.ring(1, 1, 1 << 40, 2)", "at most 1048576" },
    ["a huge radius"] = { 'board:neighbours "square:1000000000"', "from 0 to 100" },
    ["too many offsets"] = {
      'local t = {}; for i = 1, 40402 do t[i] = "up" end; board:neighbours(t)',
      "at most 40401 offsets",
    },
    ["source that nests too deeply"] = { "return " .. nested("(", "1", ")"), "overflow" },
    ["loading itself"] = { "end, extends = 'r.lua', view = function()", "more than 32 deep" },
  } do
    it("a rule fails with " .. name, function()
      here:rule("step = function(board) " .. case[1] .. " end")
      here:fails(3, CAPS .. "moongrid run r.lua", "1", case[2])
    end)
  end

  it("a scenario that nests too deeply is refused", function()
    here:write("a.scenario.lua", "local t = {}; t[1] = t; scenario { rule = 'puyo', board = t }")
    local status, out = here:run(CAPS .. "moongrid batch a.scenario.lua")
    assert.matches("20 deep", out)
    assert.is_true(status >= 2)
  end)
end)

describe("when an allocation fails, the program", function()
  local here = shell.scratch(before_each, after_each)

  -- Lua tries again after collecting, so that a single failure would mostly go unnoticed.
  -- Memory can also run out after the answer is printed, in the search for another case.
  -- Blocks from the arena cannot fail, so it is turned off.
  for name, case in pairs {
    ["each in turn, with the next"] = { every = 1, failures = 2 },
    ["all from some point on"] = { every = 7, failures = 1000000 },
  } do
    it("answers or says so: " .. name, function()
      local script = [[
        export MOONGRID_DISABLE=arena
        for ((i = 1; ; i += %d)); do
          out=$(FAIL_FROM=$i FAIL_UNTIL=$((i + %d)) moongrid_failing_malloc run friends4 case 2>&1)
          case "$?:$out" in
            0:4) FAIL_FROM=$i moongrid_failing_malloc run friends4 case >/dev/null 2>&1 && break ;;
            3:moongrid:*"not enough memory"* | 3:4$'\n'moongrid:*"not enough memory"*) ;;
            *) echo "from allocation $i: $out"; exit 1 ;;
          esac
        done; echo $i]]
      here:write("case", "2 3\nAAB\nAAB\n")
      local last =
        here:output(script:format(case.every * (shell.sanitized and 29 or 1), case.failures))
      assert.is_true(tonumber(last) > 1000)
    end)
  end
end)
