local shell = require "spec.support.shell"

describe("with SIGCHLD ignored by its parent,", function()
  local here = shell.scratch(before_each, after_each)

  it("diff sees a command end, and how", function()
    local diff = "env --ignore-signal=CHLD moongrid diff friends4 board.txt --cmd "
    here:write("board.txt", "2 2\nAA\nAA\n")
    here:output(diff .. "'echo 4'")
    local _, out, err = here:run(diff .. "'exit 7'")
    assert.matches("exits with status 7", out .. err)
  end)
end)
