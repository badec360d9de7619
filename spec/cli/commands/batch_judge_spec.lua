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
end)
