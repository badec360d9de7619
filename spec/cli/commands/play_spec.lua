describe("play", function()
  local terminal, here = require("spec.support.terminal").scratch(before_each, after_each)
  local start, keys, wait_for, ends_with =
    terminal.start, terminal.keys, terminal.wait_for, terminal.ends_with

  local PACK = "; Short\n#####\n#@$.#\n#####\n\n; Long\n#######\n#@ $ .#\n#######\n"
  local ADDS = 'moves = { "up", "down" }, move = function(board, sim, way) %s; board:add(%s) end'

  before_each(function()
    here:write("pack", PACK)
    here:write("zero", "0\n")
  end)

  local function quit()
    keys "q"
    return ends_with(0)
  end

  local function assert_passes(path, count)
    local out = here:output("cd / && moongrid batch " .. here.path .. "/" .. path)
    assert.equal((count or 1) .. " passed, 0 failed\n", out)
  end

  describe("a game", function()
    it("is won, undone and restarted, and each level keeps its moves", function()
      start "moongrid play sokoban pack"
      wait_for "level 1 of 2: Short"
      keys "Right Right"
      wait_for "move 1  pushes=1  %[won%]\n'right' is illegal: the game is over\nn next level"
      keys "n Right Right u"
      wait_for "#   @ $   %. #.*level 2 of 2: Long\nmove 1  pushes=0"
      keys "r"
      wait_for "move 0"
      keys "u n"
      wait_for "move 1  pushes=0\nthis is the last level"
      keys "p"
      wait_for "Short\nmove 1  pushes=1  %[won%]"
      assert.matches(
        "level 1: won in 1 move\n  moongrid run sokoban pack --level 1 --moves right\n"
          .. "level 2: 1 move\n  moongrid run sokoban pack --level 2 --moves right\n",
        quit(),
        1,
        true
      )
    end)

    it("starts at a level, with moves played", function()
      start "moongrid play sokoban pack --level long --moves right,right"
      wait_for "Long\nmove 2  pushes=1"
    end)

    it("goes past a level that the rule refuses", function()
      here:write("pack", (PACK:gsub("; Long", "; Empty\n####\n#$.#\n####\n\n%0")))
      start "moongrid play sokoban pack"
      wait_for "move 0"
      keys "n"
      wait_for "level 3 of 3: Long\nmove 0.*\nlevel 2: .*needs one player"
    end)

    it("takes the rule's own pack if there is no file", function()
      here:rule 'extends = "sokoban"'
      here:write("r/levels.txt", PACK)
      start "moongrid play r.lua < /dev/null"
      wait_for "level 1 of 2: Short"
    end)

    it("takes random boards if there is no pack, and prints a command that repeats it", function()
      start "moongrid play 2048 --size 2x3 --seed 7 --set spawn=true"
      wait_for "random board 1"
      keys "n Left Right Up Down Left"
      keys "?"
      wait_for "any key"
      keys "x"
      local board = wait_for("random board 2  spawn=true\nmove [1-5]"):match "^(.-\n)random"
      local command = quit():match "\n  (printf.-)\n"
      assert.equal(board:gsub("%s+", " "):gsub("^ ", ""), (here:output(command):gsub("%s+", " ")))
    end)

    it("shows each step of a cascade", function()
      here:rule [[moves = { "up" }, move = function(board) board:set(1, 1, 5) end,
        step = function(board) board:add(board:gt(0), -1) end]]
      start "moongrid play r.lua zero --speed 1"
      wait_for "move 0"
      keys "Up"
      wait_for "^[2-5]\nzero\nmove 1"
      wait_for "^[1-4]\nzero\nmove 1"
      keys "x"
      wait_for "^0\nzero\nmove 1\nx is not a key"
    end)

    it("undoes the turns of a rule that is slow, or that cannot be cloned", function()
      local counter =
        "local count = coroutine.wrap(function() for i = 1, 99 do coroutine.yield(i) end end)"
      here:rule("move = function(board) board:set(1, 1, count()) end", counter)
      start "moongrid play r.lua zero"
      wait_for "move 0"
      keys "Up Up Up u u Up"
      wait_for "^2\nzero\nmove 2"
      here:rule(
        "move = function(board) for _ = 1, 2e7 do end; n = n + 1; board:add(n) end",
        "local n = 0"
      )
      wait_for "^3\nzero\nmove 2"
      keys "Up Up u u Up"
      wait_for "^6\nzero\nmove 3"
    end)

    it("follows the player on a large board, and is drawn again when the window changes", function()
      local wall, floor = ("#"):rep(60) .. "\n", "#" .. (" "):rep(58) .. "#\n"
      here:write("big", wall .. floor:rep(37) .. "#$$.." .. (" "):rep(45) .. "@        #\n" .. wall)
      start("moongrid play sokoban big", 12, 60)
      wait_for "@.*rows 33%-40, columns 25%-54 of 40x60"
      keys(("Up "):rep(20))
      wait_for "@.*move 20"
      terminal.tmux "resize-window -x 130 -y 50"
      wait_for "\nbig\nmove 20"
    end)

    it("is in colour, unless NO_COLOR forbids it", function()
      start "moongrid play match3; NO_COLOR=1 moongrid play 2048"
      wait_for "select"
      assert.matches("\27%[[%d;]*48;", terminal.tmux "capture-pane -p -e")
      keys "q"
      wait_for "arrows move"
      assert.not_matches("\27", terminal.tmux "capture-pane -p -e")
    end)
  end)

  describe("a hint", function()
    for _, rule in ipairs { "sokoban", "bomberman-duel", "friends4-swap" } do
      it("leads, move by move, to a win of the first level of " .. rule, function()
        start("moongrid play " .. rule .. " -o game.scenario.lua")
        local turn = 0
        while not wait_for("\nmove " .. turn .. " .*\n\n%a[^\n]*q quit"):find "%[won%]" do
          keys "h"
          local move, left = wait_for("hint: [^\n]*wins"):match "hint: (.-) %(wins in (%d+)"
          terminal.type(":" .. move .. "\n")
          turn = turn + 1
          if left == "1" then wait_for "%[won%]" end
        end
        quit()
        assert_passes "game.scenario.lua"
      end)
    end

    it("is the first of the fewest moves that win, or says that none do", function()
      here:write("pack", "#######\n#.@$ .#\n# $   #\n#######\n\n" .. PACK)
      start "moongrid play sokoban pack"
      wait_for "move 0"
      keys "h"
      wait_for "no hint: the game cannot be won from here"
      keys "n n h"
      wait_for "hint: right %(wins in 3 moves%)"
    end)

    it("finds a win however the rule spells its outcome", function()
      here:rule(ADDS:format('if way == "down" then sim:stop(("WON"):lower()) end', 1))
      start "moongrid play r.lua zero"
      wait_for "move 0"
      keys "h"
      wait_for "hint: down %(wins in 1 move%)"
    end)

    it("raises the score of a game that has only that", function()
      start "printf '2 2 4' | moongrid play 2048"
      wait_for "move 0"
      keys "h"
      wait_for "hint: %a+ %(score %+12 in 2 moves%)"
    end)

    it("puts the cursor on its cell", function()
      start "echo 5 6 1 1 2 1 | moongrid play match3"
      wait_for "move 0"
      keys "h"
      wait_for "%[[12]%].*hint: 1 [56] %a+ %(score %+3"
    end)

    it("leaves the game and the terminal alone if the rule hangs in the search", function()
      here:rule(
        ADDS:format('if board:max() > 1 then sim:stop("won" .. string.rep("", 1 << 62)) end', 1)
      )
      start "moongrid play r.lua zero"
      wait_for "move 0"
      keys "h"
      wait_for "no hint: no win was found in time"
      keys "h Up"
      wait_for "^1\nzero\nmove 1"
      assert.equal("1\n", terminal.tmux "display -p '#{alternate_on}'")
    end)
  end)

  describe("reloading", function()
    it("replays the moves after a save in place, by renaming, or of a helper", function()
      here:rule(ADDS:format("", "amount"), 'local amount = require "amount"')
      here:write("amount.lua", "return 1")
      start "moongrid play r.lua zero"
      wait_for "move 0"
      keys "Up Down"
      wait_for "^2\n"
      here:write("amount.lua", "return 2")
      wait_for "^4\nzero\nmove 2\nreloaded amount.lua"
      here:output "sed 's/add(amount/add(2 * amount/' r.lua > new && mv r.lua old && mv new r.lua"
      wait_for "^8\nzero\nmove 2"
      here:write("zero", "1\n")
      wait_for "^9\nzero\nmove 2"
    end)

    for how, packs in pairs {
      ["its title"] = { "; A\n#@$.#\n", "; New\n#@$.#\n\n; A\n#@$. #\n" },
      ["its board"] = { "#@$.#\n", "#@$. #\n\n#@$.#\n" },
      ["its board, if titles only count"] = { "; 1\n#@$.#\n", "; 1\n#@$. #\n\n; 2\n#@$.#\n" },
      ["the board that the rule reads"] = {
        "1\n#@$.#\n",
        "1\n#@$. #\n1\n#@$.#\n",
        "read = function(input) return input:board(input:number()) end",
      },
    } do
      it("follows a level past an insertion by " .. how, function()
        here:rule('extends = "sokoban", ' .. (packs[3] or ""))
        here:write("pack", packs[1])
        start "moongrid play r.lua pack --moves right"
        wait_for "won"
        here:write("pack", packs[2])
        wait_for "level 2 of 2[^\n]*\nmove 1  pushes=1  %[won%]"
        keys "p"
        wait_for "level 1 of 2[^\n]*\nmove 0"
        assert.not_matches("level 1:", quit())
      end)
    end

    it("gives the moves of a removed level to no other, and back to it if it returns", function()
      start "moongrid play sokoban pack --moves right"
      wait_for "won"
      here:write("pack", (PACK:match "; Long.*"))
      wait_for "move 0"
      here:write("pack", "; New\n#@$. #\n\n" .. PACK:match "; Long.*")
      wait_for "level 2 of 2: Long\nmove 0"
      here:write("pack", "; New\n#@$. #\n\n" .. PACK)
      wait_for "level 3 of 3: Long\nmove 0"
      assert.matches("^[^:]*level 2: won in 1 move\n[^:]*$", quit())
    end)

    it("shows an error in place, and goes on with the rule that it had", function()
      here:rule(ADDS:format("", 1))
      start "moongrid play r.lua zero"
      wait_for "move 0"
      here:rule "move = = 1"
      wait_for "r.lua:3: unexpected symbol"
      keys "Up"
      wait_for "^1\nzero\nmove 1\nr.lua:3: unexpected symbol"
      here:rule(ADDS:format("", "amount"), 'local amount = require "amount"')
      wait_for "cannot read amount.lua"
      here:write("amount.lua", "return 7")
      wait_for "^7\nzero\nmove 1\nreloaded"
    end)

    it("keeps the moves that the new rule refuses, for the next", function()
      here:rule(ADDS:format("", 1))
      start "moongrid play r.lua zero --moves up,down,up"
      wait_for "move 3"
      here:rule(ADDS:format('if way == "down" then return false, "never" end', 1))
      wait_for "move 1\nmove 2, 'down', is illegal: never\n'down' and 1 more are kept"
      here:rule(ADDS:format("", 2))
      wait_for "^6\nzero\nmove 3"
    end)
  end)

  describe("a rule that fails in a turn", function()
    local STEP = "move = function(board) board:add(1) end, step = function(board, sim) %s end"

    for cause, body in pairs {
      ["r.lua:3: mine"] = 'assert(board:max() < 2, "mine")',
      ["time limit"] = "while board:max() == 2 do end",
      ["the time limit"] = "if board:max() >= 2 then board:add(1) end",
      ["never settles"] = "if board:max() >= 2 then board:assign(5 - board) end",
      ["not enough memory"] = 'if board:max() == 2 then sim.vars.x = ("x"):rep(1 << 30) end',
    } do
      it("loses no move to: " .. cause, function()
        here:rule(STEP:format(body))
        start "moongrid play r.lua zero --timeout 0.5 --max-memory 50M"
        wait_for "move 0"
        keys "Up Down"
        wait_for("^1\nzero\nmove 1\n.*" .. cause .. ".*'down' is kept")
        assert.matches("%-%-moves up\n.*%-%-moves up,down\n", quit())
      end)
    end

    it("has the move played once it is mended", function()
      here:rule(STEP:format 'assert(board:max() < 2, "mine")')
      start "moongrid play r.lua zero --moves up,down"
      wait_for "mine"
      here:rule(STEP:format "")
      wait_for "^2\nzero\nmove 2"
    end)

    it("loses none even if it has to be ended by force", function()
      here:rule(STEP:format 'if board:max() == 2 then string.rep("", 1 << 62) end')
      start "moongrid play r.lua zero --timeout 0.2 -o game.scenario.lua"
      wait_for "move 0"
      keys "Up Down"
      assert.matches("%-%-moves up\n.*time limit", ends_with(3))
      assert_passes "game.scenario.lua"
    end)
  end)

  describe("the terminal", function()
    for signal, status in pairs { INT = 130, TERM = 143, HUP = 129 } do
      it("is restored on SIG" .. signal .. ", and the moves are kept", function()
        start "sh -c 'echo $$ > pid; exec moongrid play sokoban pack -o game.scenario.lua'"
        wait_for "move 0"
        assert.equal("1\n", terminal.tmux "display -p '#{mouse_any_flag}'")
        keys "Right"
        wait_for "won"
        here:output("kill -" .. signal .. " $(cat pid)")
        assert.matches("--moves right\n", ends_with(status), 1, true)
        assert.matches('outcome = "won"', here:read "game.scenario.lua")
      end)
    end

    it("is given back on Ctrl-Z, and taken again by fg", function()
      start "set -m; moongrid play sokoban pack; stty -g > after; echo stopped; read; fg"
      wait_for "move 0"
      keys "C-z"
      wait_for "^shell\n.*stopped"
      terminal.assert_restored()
      keys "Enter"
      wait_for "move 0"
      keys "Right"
      wait_for "won"
      quit()
    end)

    it(
      "is needed",
      function() here:fails(2, "moongrid play sokoban", "", "play needs a terminal", "run --moves") end
    )

    for arguments, cause in pairs {
      life = "life has no 'move' hook",
      ["sokoban pack --level 3"] = "there is no level 3; it has 2",
      ["sokoban pack --level Huge"] = "no level has the title 'Huge'",
      ["sokoban missing"] = "cannot read missing",
      ["sokoban pack --size 4"] = "not both",
      ["2048 --goal scor"] = "did you mean 'score'",
      ["2048 -o game.lua"] = "must end in .scenario.lua",
      ["2048 -o no/game.scenario.lua"] = "cannot write no/game.scenario.lua",
    } do
      it("is not taken for: play " .. arguments, function()
        start("moongrid play " .. arguments)
        assert.matches(cause, ends_with(2), 1, true)
      end)
    end
  end)

  describe("-o", function()
    it("saves each level that was played, without the moves that were undone", function()
      here:rule 'extends = "sokoban"'
      here:output "mkdir tests"
      start "moongrid play r.lua pack -o tests/game.scenario.lua"
      wait_for "move 0"
      keys "Right n Right Left u Right"
      wait_for "move 2"
      quit()
      assert_passes("tests/game.scenario.lua", 2)
      assert.matches(
        'rule = "../r.lua",\n  file = "../pack",\n  level = "Long",\n  moves = { "right", "right" }',
        here:read "tests/game.scenario.lua",
        1,
        true
      )
      here:rule 'extends = "sokoban", move = function() end'
      assert.equal(1, (here:run "moongrid batch tests"))
    end)

    for _, command in ipairs {
      "moongrid play match3 --set colours=4 --seed 5 --size 6 --level 2",
      "moongrid play 2048 --set spawn=true --seed -3",
      "moongrid play sokoban --level 2",
      "cat pack | moongrid play sokoban --level 2",
      "moongrid play 2048 <(echo 2 2 4)",
      "(echo 1 2 7; echo 1 1) | moongrid play header.lua",
      "echo 1 1 | moongrid play header.lua --no-header --set 'list=1.5,2'",
      "echo 4 | moongrid play reader.lua",
      "MOONGRID_PATH=$PWD moongrid play header",
    } do
      it("passes after: " .. command, function()
        local rule = 'local m = require "moongrid"; return m.rule { moves = { "a;b" }, %s }'
        here:write(
          "header.lua",
          rule:format [[header = { "rows", "cols", "n" }, params = { n = 1, list = { 1 } },
            move = function(board, sim) board:add(sim.params.n + #sim.params.list) end]]
        )
        here:write(
          "reader.lua",
          rule:format [[read = function(input) return { board = m.grid(2, input:number()), moves = { 1 } } end,
            move = function(board) board:add(1) end, view = function(board) return "sum " .. board:sum() end]]
        )
        start(command .. " -o game.scenario.lua")
        wait_for "move 0"
        keys "Tab Enter u Tab Enter"
        wait_for "move 1"
        keys "q"
        wait_for "status 0"
        assert.matches("turns = 1,.*board = ", here:read "game.scenario.lua")
        assert_passes "game.scenario.lua"
      end)
    end

    local MINE = 'defaults { rule = "2048", expect = { score = 4 } }\n'
    local TEST = 'scenario { board = "2 2", moves = "left" }'

    local function record(presses, screen)
      start "moongrid play sokoban pack -o game.scenario.lua"
      wait_for "move 0"
      keys(presses)
      wait_for(screen)
    end

    for kind, text in pairs {
      ["has defaults"] = MINE .. TEST .. "\n",
      ["ends in a comment with no line end"] = MINE .. TEST .. " -- mine",
      ["ends in return"] = MINE .. "return " .. TEST,
    } do
      it("adds to a file that " .. kind, function()
        here:write("game.scenario.lua", text)
        record("n Right Right", "move 2")
        assert.matches("game.scenario.lua: added 1 scenario, and kept what it held", quit())
        assert.matches(text, here:read "game.scenario.lua", 1, true)
        assert_passes("game.scenario.lua", 2)
      end)
    end

    it("keeps an earlier game, and what is written to the file during this one", function()
      record("Right", "move 1")
      quit()
      local first = here:read "game.scenario.lua"
      record("Right", "move 1")
      here:write("game.scenario.lua", here:read "game.scenario.lua" .. MINE .. TEST)
      keys "n Right"
      wait_for "Long\nmove 1"
      quit()
      assert.equal(first, here:read("game.scenario.lua"):sub(1, #first))
      assert_passes("game.scenario.lua", 4)
    end)

    it("leaves a file as it was if the moves are undone", function()
      here:write("game.scenario.lua", MINE .. TEST .. "\n")
      record("n Right u", "Long\nmove 0")
      quit()
      assert.equal(MINE .. TEST .. "\n", here:read "game.scenario.lua")
    end)

    it("names even an only level by its title, so that others can be inserted", function()
      here:write("pack", "; Only\n#@ $.#\n")
      record("Right", "move 1")
      quit()
      here:write("pack", PACK .. "\n" .. here:read "pack")
      assert_passes "game.scenario.lua"
    end)

    it("leaves an earlier file alone if nothing is played", function()
      here:write("game.scenario.lua", "earlier")
      start "moongrid play sokoban -o game.scenario.lua"
      wait_for "move 0"
      quit()
      assert.equal("earlier", here:read "game.scenario.lua")
    end)
  end)
end)
