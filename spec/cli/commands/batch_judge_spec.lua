local shell = require "spec.support.shell"
local support = require "spec.support.batch"

local contains = support.contains

describe("batch on judge files", function()
  local here = shell.scratch(before_each, after_each)
  local batch = support.runner(here)

  it("pairs inputs with answers, whatever their line ends", function()
    for input, answer in pairs {
      ["t/a.in"] = "t/a.out",
      ["t/b.in"] = "t/b.ans",
      ["t/C.IN"] = "t/C.OUT",
      ["t/input/input00.txt"] = "t/output/output00.txt",
    } do
      here:write(input, "2 2\nAA\nAA\n1 1\nA\n")
      here:write(answer, "\u{FEFF}4  \r\n0\r\n\r\n")
    end
    batch(0, "4 passed, 0 failed", "t --rule friends4")
    batch(0, "1 passed, 0 failed", "t/input --rule friends4")
    assert.equal(
      "1 passed, 0 failed\n",
      (here:output "cd t/input; moongrid batch . --rule friends4")
    )
  end)

  it("compares boards as boards", function()
    here:write("a.in", "1 1 1\n2 3 4")
    here:write("a.out", "[[0,0,0],[2,3,4]]")
    batch(0, "1 passed, 0 failed", "a.in --rule match3")
    here:write("b.in", "1 2 1\nO.\n1 2 2\nO.")
    here:write("b.out", "o .\n\no o")
    batch(0, "1 passed, 0 failed", "b.in --rule bomberman")
    for _, wrong in ipairs { "O.\nO.", "O.", "O.\nOO\nOO", "", "nonsense" } do
      here:write("b.out", wrong)
      batch(1, "0 passed, 1 failed", "b.in --rule bomberman")
    end
  end)

  it("never passes an input that has no answer", function()
    here:write("a.in", "AA\nAA")
    assert.equal(
      "UNCHECKED ./a.in\n  4\n\n1 unchecked\n0 passed, 0 failed\n",
      (batch(0, "0 passed, 0 failed", ". --rule friends4"))
    )
    batch(1, "0 passed, 1 failed", ". --rule friends4 --strict")
  end)

  it("updates the answers that are missing or wrong, and no others", function()
    for _, name in ipairs { "a.in", "b.in", "c.in", "input/input07.txt" } do
      here:write(name, "AA\nAA")
    end
    here:write("b.ans", "3")
    here:write("c.out", "4\r\n")
    here:write("d.in", "?")
    here:write("d.out", "mine")
    contains(batch(2, "1 passed, 1 failed", ". --rule friends4 --update"), "3 updated")
    assert.equal(
      "4\n4\n4\r\nmine4\n",
      (here:output "cat a.out b.ans c.out d.out output/output07.txt")
    )
  end)

  it("says so when it passes them over for want of a rule", function()
    here:write("a.in", "AA\nAA")
    here:fails(
      2,
      "moongrid batch .",
      "",
      "1 judge file(s) were passed over",
      "no scenario was found"
    )
    contains(batch(2, "0 passed, 1 failed", ". --strict"), "needs --rule")
    here:write("b.out", "4")
    here:fails(0, "moongrid batch . --rule friends4", "", "b.out: an answer file with no input")
  end)

  -- Each input has an answer of its own, so a wrong pairing fails.
  local function write_tests(layouts, folder)
    for index, names in ipairs(layouts) do
      here:write(folder .. names[1], ("A"):rep(index + 1) .. "\n" .. ("A"):rep(index + 1))
      if names[2] then here:write(folder .. names[2], tostring(2 * index + 2)) end
    end
  end

  local LAYOUTS = {
    { "01", "01.a" },
    { "1.in", "1.sol" },
    { "I.1", "O.1" },
    { "input1.txt", "output1.txt" },
    { "in1.txt", "ans1.txt" },
    { "x.in.1", "x.out.1" },
    { "x.in.1a", "x.out.1a" },
    { "a.in", "a.ok" },
    { "A.IN", "A.ANS" },
    { "i.in", "i.out" },
    { "abc1a.in", "abc1a.out" },
    { "INPUT.TXT", "OUTPUT.TXT" },
    { "sampleInput2.txt", "sampleOutput2.txt" },
    { "case_3_input.txt", "case_3_expected_output.txt" },
    { "4.dat", "4.ans" },
    { "5.in.txt", "5.out.txt" },
    { "input6.txt", "input6.out" },
    { "문제.inp", "문제.out" },
    { "7/in", "7/out" },
    { "p/in/1.in", "p/out/1.out" },
    { "p/in/2.txt", "p/out/2.txt" },
    { "p/in/easy/2", "p/out/easy/2" },
    { "q/Inputs/1.txt", "q/Answers/1.txt" },
    { "r/test_input/in1", "r/test_output/out1" },
    { "s/1.in", "s/expected/1.out" },
  }

  for _, names in ipairs(LAYOUTS) do
    it("pairs " .. names[1] .. " with " .. names[2], function()
      write_tests({ names }, "t/")
      assert.equal("", select(2, batch(0, "1 passed, 0 failed", "t --rule friends4")))
      here:write("t/" .. names[2], "5")
      batch(1, "0 passed, 1 failed", "--rule friends4 t/" .. names[1])
      batch(0, "0 passed, 0 failed", "t --rule friends4 --update")
      assert.equal("4\n", here:read("t/" .. names[2]))
    end)
  end

  it("pairs all layouts in one folder, or named by a wildcard", function()
    write_tests(LAYOUTS, "t/")
    local summary = #LAYOUTS .. " passed, 0 failed"
    assert.equal("", select(2, batch(0, summary, "t --rule friends4")))
    batch(0, summary, "t/* --rule friends4")
    contains(batch(2, "0 passed, 1 failed", "t/01.a --rule friends4"), "this is an answer file")
  end)

  it("holds an input to both X.out and X.ans", function()
    write_tests({ { "1.in", "1.out" } }, "")
    here:write("1.ans", "5")
    contains(batch(1, "0 passed, 1 failed", ". --rule friends4"), "1.ans")
  end)

  for new, layouts in pairs {
    ["01.a"] = { { "01" } },
    ["O.1"] = { { "I.1" } },
    ["Output1.txt"] = { { "Input1.txt" } },
    ["x.out.2"] = { { "x.in.2" } },
    ["out/1.txt"] = { { "in/1.txt" } },
    ["in/1.out"] = { { "in/1.in" } },
    ["2.sol"] = { { "2.in" }, { "1.in", "1.sol" } },
    ["02.ans"] = { { "02" }, { "01", "01.ans" } },
    ["ans/2.ans"] = { { "in/2.in" }, { "in/1.in", "ans/1.ans" } },
    ["out/b/c/1.out"] = { { "in/b/c/1.in" }, { "in/1.in", "out/1.out" } },
  } do
    it("writes the new answer " .. new .. " where it will be found", function()
      write_tests(layouts, "t/")
      batch(0, #layouts - 1 .. " passed, 0 failed", "t --rule friends4 --update")
      assert.equal("4\n", here:read("t/" .. new))
      batch(0, #layouts .. " passed, 0 failed", "t --rule friends4 --strict")
    end)
  end

  it("notes each file that looks like a test and is not run, and leaves it as it is", function()
    write_tests({ { "1.in", "1.out" } }, "t/")
    local NOTED =
      { "1.sol", "2.a", "3.txt", "4.in.xz", "input.txt", "sample", "out/x", "a.scenarios.lua" }
    for _, name in ipairs { "README", "gen2.py", "input.c", "notes.txt", table.unpack(NOTED) } do
      here:write("t/" .. name, "mine")
    end
    local _, notes = batch(0, "1 passed, 0 failed", "t --rule friends4 --update")
    for _, name in ipairs(NOTED) do
      contains(notes, "t/" .. name .. ": ")
      assert.equal("mine", here:read("t/" .. name))
    end
    assert.equal(#NOTED, select(2, notes:gsub("\n", "")))
  end)

  it("does not guess between two inputs for one answer", function()
    write_tests({ { "1.txt", "1.ans" }, { "1.dat" } }, "t/")
    contains(
      select(2, batch(2, "0 passed, 0 failed", "t --rule friends4")),
      "1.txt",
      "1.dat",
      "1.ans"
    )
    batch(0, "1 passed, 0 failed", "t/1.txt --rule friends4")
  end)

  it("notes a pipe in a folder, and does not wait for it", function()
    write_tests({ { "1.in", "1.out" }, { "2.in" } }, "t/")
    here:output "cd t; mkfifo 2.out 3.in a.jsonl b.scenario.lua"
    local _, notes = batch(0, "1 passed, 0 failed", "t --rule friends4")
    contains(
      notes,
      "t/2.out is not a regular file",
      "t/3.in: ",
      "t/a.jsonl: ",
      "t/b.scenario.lua: "
    )
  end)
end)
