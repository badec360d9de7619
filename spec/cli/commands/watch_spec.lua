describe("watch", function()
  local terminal, here = require("spec.support.terminal").scratch(before_each, after_each)
  local tmux, wait_for, ends_with = terminal.tmux, terminal.wait_for, terminal.ends_with

  local function start(command) terminal.start(command, 8) end

  it("steps both ways, plays to the end, and quits", function()
    start "printf 'O..' | moongrid watch bomberman --steps 6 --paused"
    wait_for "^O %. %.\nstep 0  %[paused%]"
    assert.matches("\27%[[%d;]*48;", tmux "capture-pane -p -e")
    tmux "send-keys Right Right Right"
    wait_for "^%. %. O\nstep 3"
    tmux "send-keys ,"
    wait_for "^O O O\nstep 2"
    tmux "send-keys + + Space"
    wait_for "step 6  %[the end%]"
    tmux "send-keys 0"
    wait_for "step 0"
    tmux "send-keys q"
    ends_with(0)
  end)

  it("pans, plays a cycle for ever, and stops on Ctrl-C", function()
    here:write("wide", (("."):rep(80) .. "\n"):rep(20))
    start "moongrid watch bomberman wide --speed 1000"
    wait_for "step %d%d%d+  %[1000 steps/s%]  rows 1%-6, columns 1%-50 of 20x80"
    tmux "send-keys s d d"
    wait_for "rows 5%-10, columns 9%-58"
    tmux "send-keys C-c"
    ends_with(130)
  end)

  it("cuts a line that is too long between its words", function()
    here:write("wide", (("."):rep(80) .. "\n"):rep(20))
    start "moongrid watch bomberman wide --paused"
    wait_for "of 20x80"
    tmux "resize-window -x 42"
    wait_for "rows 1%-6, columns %.%.%.\n"
  end)

  it("lets a glider fly, and follows it off the screen", function()
    start "echo 'bo$2bo$3o!' | moongrid watch life --steps 16 --paused"
    assert.matches("^%. O %. %.[. ]*\n%. %. O", wait_for "step 0")
    tmux "send-keys . . . ."
    assert.matches(
      "^[. ]*\n%. %. O %.[. ]*\n%. %. %. O",
      wait_for "step 4 .*rows 1 to 6, columns 1 to 50"
    )
    tmux "send-keys + + Space"
    wait_for "step 16  %[the end%]  rows 3 to 8, columns %-20 to 29"
  end)

  it("shows one level of a pack", function()
    here:write("pack", "; One\nO..\n\n; Two\n..O\n")
    start "moongrid watch bomberman pack --level Two --paused"
    wait_for "^%. %. O\nstep 0"
    assert.matches("--level N|TITLE", here:output "moongrid watch --help", 1, true)
  end)

  it("shows the first of a rule's own levels when there is no input", function()
    terminal.start "moongrid watch sand --speed 100"
    terminal.wait_for "the end"
    terminal.keys "q"
    terminal.ends_with(0)
  end)

  it("steps back from a failure, and reports it once the terminal is restored", function()
    here:rule 'step = function(board) assert(board:max() < 3, "mine"); board:add(1) end'
    start "echo 1 | moongrid watch r.lua --speed 1000"
    wait_for "^3\nstep 2  %[failed%]\nr.lua:3: mine %(in step 3%)"
    tmux "send-keys Left"
    wait_for "^2\nstep 1  %[paused%]\nr.lua:3: mine"
    tmux "send-keys Right Right"
    wait_for "^3\nstep 2  %[failed%]"
    tmux "send-keys q"
    assert.matches("moongrid: r.lua:3: mine %(in step 3%)", ends_with(3))
  end)

  it("steps back from a step that reached the time limit", function()
    here:rule "step = function(board) while board:max() == 2 do end; board:add(1) end"
    start "echo 1 | moongrid watch r.lua --speed 1000 --timeout 0.2"
    wait_for "step 1  %[failed%]\nr.lua:3: the time limit"
    tmux "send-keys 0"
    wait_for "^1\nstep 0"
  end)

  it("restores the terminal when a rule has to be ended by force", function()
    here:rule 'step = function() string.rep("", 1 << 62) end'
    start "echo 1 | moongrid watch r.lua --timeout 0.2"
    ends_with(3)
  end)
end)
