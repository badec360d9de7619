local moongrid = require "moongrid"
local shell = require "spec.support.shell"

local CASE = "2 2\nAA\nAA\n"
local SCENARIO = '{"rule": "friends4", "board": ["AA", "AA"], "expect": {"answer": 4}}\n'

describe("gzip", function()
  local here = shell.scratch(before_each, after_each)

  local function packed(text) return (here:output("gzip", text)) end
  local function write_packed(name, text) here:write(name, packed(text)) end

  it("is told by content, in a file or on standard input", function()
    write_packed("p.rle.gz", "x = 3, y = 1, rule = B3/S23\n3o!\n")
    assert.equal("O\nO\nO\n", here:output "moongrid run life p.rle.gz --steps 1")
    write_packed("board", CASE)
    assert.equal("4\n", here:output "moongrid run friends4 board")
    assert.equal("4\n", here:output "moongrid run friends4 < board")
  end)

  it("may arrive a byte at a time", function()
    write_packed("board", CASE)
    local slowly = "(head -c 1 board; sleep 0.1; tail -c +2 board | dd bs=1 status=none)"
    assert.equal("4\n", here:output(slowly .. " | moongrid run friends4"))
  end)

  it("may hold UTF-16, and far more than a buffer", function()
    write_packed("board", "\xFF\xFE" .. CASE:rep(20000):gsub(".", "%0\0"))
    assert.equal(("4\n"):rep(20000), here:output "moongrid run friends4 board")
  end)

  it("may have several members, which may be empty, split a line or be padded", function()
    local members = packed "2 2\nA" .. packed "" .. packed "A\nAA\n" .. "\0\0" .. packed(CASE)
    assert.equal("4\n4\n", here:output("moongrid run friends4", members .. ("\0"):rep(40000)))
  end)

  it("holds a pack of levels", function()
    write_packed("pack.gz", "; One\n#@$.#\n\n; Two\n#@ $.#\n")
    assert.truthy(here:output("moongrid solve sokoban pack.gz"):find "Two")
    local command = "moongrid run sokoban pack.gz --level Two --moves right --print board"
    assert.equal("# @$.#\n", (here:output(command)))
  end)

  it("holds scenarios, the boards that they name, and judges' tests", function()
    write_packed("t/a.jsonl.gz", SCENARIO:rep(3000))
    write_packed("t/board.gz", "AA\nAA\n")
    write_packed(
      "t/b.scenario.lua.gz",
      'scenario { rule = "friends4", file = "board.gz", expect = { answer = 4 } }'
    )
    write_packed("t/1.in.gz", CASE)
    write_packed("t/1.out.gz", "4\n")
    write_packed("t/2.in.gz", CASE)
    here:write("t/2.ans", "4\n")
    here:write("t/input3.txt", CASE)
    write_packed("t/output3.txt.gz", "4\n")
    assert.truthy(here:output("moongrid batch --rule friends4 t"):find "3004 passed")
    assert.truthy(here:output("moongrid batch --rule friends4 t/1.in.gz"):find "1 passed")
    assert.truthy(here:output("moongrid batch - < t/a.jsonl.gz"):find "3000 passed")
  end)

  it("does not keep a batch waiting for a pipe while it holds scenarios", function()
    write_packed("a.gz", SCENARIO:rep(3000))
    here:output "mkfifo in; exec 3<>in; cat a.gz >&3; \z
      moongrid batch - --format jsonl <in 3>&- | { head -n 3000 >out; touch done; cat; } 3>&- & \z
      until [ -e done ]; do sleep 0.05; done; exec 3>&-; wait"
    assert.equal(3000, select(2, here:read("out"):gsub('"passed"', "")))
  end)

  it("is not overwritten with a plain answer", function()
    write_packed("1.in.gz", CASE)
    write_packed("1.out.gz", "5\n")
    local status, out, err = here:run "moongrid batch --rule friends4 --update ."
    assert.equal(2, status)
    assert.truthy((out .. err):find "1.out.gz is gzipped")
    assert.equal("5\n", here:output "gzip -dc 1.out.gz")
  end)

  it("is read by the module", function()
    local friends4 = moongrid.load "friends4"
    assert.equal(4, (friends4:run(packed(CASE))))
    assert.equal("1 2\n3 4", moongrid.grid(packed "1 2\n3 4"):to_text())
    local save = friends4:sim(CASE):save()
    assert.equal(save, friends4:restore(packed(save)):save())
  end)

  it("is refused wherever it is cut short", function()
    local whole, life = packed "bo$2bo$3o!\n", moongrid.load "life"
    for length = 2, #whole - 1 do
      local ok, message = pcall(life.run, life, whole:sub(1, length), { steps = 1 })
      assert.is_false(ok)
      assert.truthy(message:find "the gzip data is damaged: it is cut short", message)
    end
  end)

  it("is refused if it is corrupt", function()
    local whole = packed(CASE)
    for text, cause in pairs {
      [whole:sub(1, -9) .. "1234" .. whole:sub(-4)] = "incorrect data check",
      [whole:sub(1, 10) .. "\xFF" .. whole:sub(12)] = "invalid block type",
      [whole .. CASE] = "other data follows it",
    } do
      here:fails(
        2,
        "moongrid run friends4",
        text,
        "standard input: the gzip data is damaged",
        cause
      )
    end
  end)

  it("is bad input if a little of it fills the memory", function()
    local text = packed("#Life 1.06\n" .. ("0 0\n"):rep(1000000))
    here:fails(2, "moongrid run life --max-memory 16M", text, "past the limit of memory")
  end)

  it("is refused once it has unpacked past the limit, however long it goes on", function()
    write_packed("part", (" "):rep(999):gsub("$", "\n"):rep(16000))
    local endless = "while cat part; do :; done | moongrid "
    for _, command in ipairs { "run life", "run friends4", "solve sokoban -", "batch -" } do
      local status, out, err = here:run(endless .. command)
      assert.equal(2, status, command)
      assert.truthy((out .. err):find "unpacks past the limit of 128 MiB", command)
    end
  end)
end)
