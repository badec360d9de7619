local shell = require "spec.support.shell"

describe("moongrid solve", function()
  local here = shell.scratch(before_each, after_each)

  local PACK = "; Easy\n#@$.#\n\n; Stuck\n#$@.#\n\n; Longer\n#@ $ .#\n"

  -- Its states never run out, except on a board that holds 1.
  local ENDLESS = [[moves = { 1, 2 }, levels = true, symbols = "01", counters = { "n" },
    move = function(board, sim, move)
      sim:count("n", move)
      if board:any() or sim.counters.n < 0 then sim:stop "won" end
    end]]

  local function lengths(command, input)
    local _, out = here:run(command .. " --json", input)
    return (out:gsub('[^\n]*"length":(%w+)[^\n]*', "%1"):gsub("null", "unsolvable"))
  end

  it("prints each level in order, and exits with 1 if one is unsolvable", function()
    local out = here:fails(1, "moongrid solve sokoban -j 3", PACK, "2 solved, 1 unsolvable")
    assert.equal(
      "level 1 (Easy): solved in 1 move (1 state): right\n"
        .. "level 2 (Stuck): unsolvable (2 states)\n"
        .. "level 3 (Longer): solved in 3 moves (4 states): right,right,right\n",
      out
    )
  end)

  it("says when a rule has no way to win", function()
    local NOTE = 'the rule never calls sim:stop "won"'
    here:fails(1, "moongrid solve 2048", "2 2", NOTE)
    here:fails(3, "moongrid solve 2048 --states 1", "2 2\n4 0", NOTE)
    assert.equal("", select(2, here:output("moongrid solve 2048 --goal score", "2 2")))
    assert.equal("", select(2, here:fails(1, "moongrid solve sokoban --level Stuck", PACK)))
  end)

  it("prints JSON, for the level that is chosen", function()
    assert.equal(
      '{"length":1,"level":1,"moves":"right","states":1,"status":"solved","title":"Easy"}\n',
      (here:output("moongrid solve sokoban --json --level Easy", PACK))
    )
    assert.equal(
      '{"length":null,"level":2,"moves":null,"states":2,"status":"unsolvable","title":"Stuck"}\n',
      (here:fails(1, "moongrid solve sokoban --json --level 2", PACK))
    )
  end)

  it("names the outcomes that were reached, if no level is won", function()
    here:rule [[moves = { "win", "lost", "won" }, levels = true, symbols = "012",
      setup = function(board, sim) if board:max() == 2 then sim:stop "over" end end,
      move = function(board, sim, move) if move ~= "won" or board:any() then sim:stop(move) end end]]
    local command = "moongrid solve r.lua"
    here:fails(1, command, "0\n\n2\n", "outcome 'won', only to 'lost', 'over', 'win'\n")
    assert.equal("1 solved, 1 unsolvable\n", select(3, here:run(command, "0\n\n1\n")))
  end)

  it("takes a game that its `moves` hook ends for a dead end", function()
    here:rule 'moves = function(_, sim) sim:stop "lost"; return { 1, 2 } end, move = function() end'
    assert.matches("unsolvable", (here:fails(1, "moongrid solve r.lua", "0")))
  end)

  it("notes a misspelt var once, even if few states have it", function()
    here:rule [[moves = { 1, 2 }, levels = true, symbols = "01", vars = { keys = 0 },
      move = function(board, sim, move)
        if move == 1 and not board:any() then sim.vars.key = 1 else sim.vars.key = nil end
        board:add(board:eq(0), 1)
      end]]
    local _, _, err = here:run("moongrid solve r.lua -j 2", "0\n\n0\n\n0\n")
    assert.equal(1, select(2, err:gsub("sim.vars.key is set but not declared", "")))
  end)

  it("does not call a level solved for having a counter raised", function()
    local _, _, err = here:run("moongrid solve sokoban --goal pushes --depth 2", PACK)
    assert.equal("3 searched for the highest pushes\n", err)
  end)

  it("takes the rule's own levels at a terminal, or if the input is empty", function()
    assert.matches("First push", (here:output "moongrid solve sokoban --level 1"))
    assert.matches("First push", (here:output "script -qec 'moongrid solve sokoban' /dev/null"))
  end)

  it(
    "solves from where --moves leads",
    function() assert.equal("2\n", lengths("moongrid solve sokoban --level 3 --moves right", PACK)) end
  )

  it("reads levels with a rule's own reader", function()
    here:rule [[extends = "sokoban", read = function(input) return input:board(input:number()) end]]
    assert.equal("1\n2\n", lengths("moongrid solve r.lua", "1\n#@$.#\n1\n#@ $.#\n"))
  end)

  it("raises a counter, and names the seed of a rule with chance", function()
    local command = "moongrid solve 2048 --goal score --depth 2"
    assert.matches("^level 1: score %+12 in 2 moves %(", (here:output(command, "2 2 4")))
    local out = here:output(command .. " --set spawn=true --seed 5 --json", "2 2 4")
    assert.matches('"gain":12,.*"seed":5,', out)
    here:rule 'extends = "sokoban", setup = function() math.random() end'
    assert.matches("in 1 move with seed 0", (here:output("moongrid solve r.lua", "#@$.#")))
  end)

  for flag, limit in pairs {
    ["--states 1000"] = "states",
    ["--depth 9"] = "depth",
    ["--timeout 0.2"] = "time",
    ["--max-memory 2M"] = "memory",
  } do
    it("gives up at " .. flag .. ", and goes on to the next level", function()
      here:rule(ENDLESS)
      local command = "moongrid solve r.lua -j 1 " .. flag
      local out = here:fails(3, command, "0\n\n1\n")
      assert.matches("level 1: gave up at " .. flag .. "; no solution within", out, 1, true)
      assert.matches("level 2: solved", out)
      assert.matches('"limit":"' .. limit .. '"', (here:fails(3, command .. " --json", "0")))
    end)
  end

  it("gives up in time on a hook that nothing can stop", function()
    here:rule [[moves = { 1 }, move = function() ("a"):rep(99):find(("a*"):rep(30) .. "b") end]]
    assert.matches("gave up at", (here:fails(3, "moongrid solve r.lua --timeout 0.1", "0")))
  end)

  it("keeps the answers that were waiting for an earlier level when it is interrupted", function()
    here:rule(ENDLESS .. ', setup = function(board) if board:cols() == 2 then print "last" end end')
    here:write("pack", "0\n\n1\n\n00\n")
    local status, out = here:run [[
      set -m
      moongrid solve r.lua pack -j 2 2>err &
      until grep -q last err; do sleep 0.05; done
      kill -INT $!
      wait $!]]
    assert.same({ 130, "level 2: solved in 1 move (1 state): 1\n" }, { status, out })
  end)

  it("shows progress at a terminal", function()
    here:rule(ENDLESS)
    here:write("pack", "0\n")
    here:output [[
      script -qfec 'echo $$ >pid; exec moongrid solve r.lua pack' screen >/dev/null &
      until grep -qs 'level 1: depth [0-9]*, [0-9,]* state' screen; do sleep 0.05; done
      kill $(cat pid)]]
  end)

  it("reports a level that is refused, or a fault in the rule, and solves the rest", function()
    local out = here:fails(2, "moongrid solve sokoban", "#$.#\n\n#@$.#\n", "level 1: a level needs")
    assert.matches("level 2: solved", out)
    here:rule 'moves = { 1 }, move = function() error "oops" end'
    here:fails(3, "moongrid solve r.lua", "0", "r.lua:3: oops (in move 1)")
  end)

  it("records a solution as `run` would", function()
    for _, format in ipairs { "html", "gif" } do
      here:output("moongrid solve sokoban --level 3 --moves right -o solved." .. format, PACK)
      here:output(
        "moongrid run sokoban --level 3 --moves right,right,right -o run." .. format,
        PACK
      )
      assert.equal(assert(here:read("run." .. format)), here:read("solved." .. format))
    end
    here:fails(1, "moongrid solve sokoban --level 2 -o none.gif", PACK, "no solution to record")
    assert.is_nil(here:read "none.gif")
  end)

  it("refuses bad usage before it searches", function()
    for arguments, cause in pairs {
      [""] = "solve takes a rule",
      ["puyo"] = "no 'move' hook",
      ["2048"] = "standard input",
      ["sokoban --goal score"] = "unknown counter 'score'",
      ["sokoban --level 99"] = "no level 99",
      ["sokoban --steps 1"] = "unknown flag",
      ["sokoban -o moves.txt"] = ".html, .gif or .png",
      ["sokoban -o no/such.gif"] = "no/such.gif",
      ["sokoban missing.txt"] = "cannot read",
    } do
      assert.equal("", (here:fails(2, "moongrid solve " .. arguments, "", cause)))
    end
  end)

  -- Some have so thick a wall that the board is a large one.
  local function random_level()
    local rows, cols, boxes = math.random(3, 5), math.random(4, 6), math.random(1, 3)
    local wall, cells = ("#"):rep(math.random(4) == 1 and 50 or 1), {}
    local pieces = "@" .. ("$."):rep(boxes) .. ("#"):rep(math.random(0, 3))
    for i = 1, rows * cols do
      table.insert(cells, math.random(i), i <= #pieces and pieces:sub(i, i) or " ")
    end
    local edge = ("#"):rep(cols + 1) .. wall .. "\n"
    return edge .. table.concat(cells):gsub(("."):rep(cols), "#%0" .. wall .. "\n") .. edge
  end

  for name, prefix in pairs {
    ["by default"] = "",
    ["without its optimisations"] = "MOONGRID_DISABLE=compile,small,lending ",
  } do
    it("agrees with plain C on the lengths and the states of random levels, " .. name, function()
      math.randomseed(7)
      local levels = {}
      for i = 1, 80 do
        levels[i] = random_level()
      end
      here:write("pack", table.concat(levels, "\n"))
      here:output(("cc -O1 -o baseline %s/scripts/bench/baselines/sokoban.c"):format(shell.root))
      local expected, total = here:output "./baseline < pack"
      assert.matches("unsolvable\n.*%d%d\n", expected)
      assert.equal(expected, lengths(prefix .. "moongrid solve sokoban pack"))
      local states = 0
      for count in here:read(".out"):gmatch '"states":(%d+)' do
        states = states + tonumber(count)
      end
      assert.equal(total, states .. " states\n")
    end)
  end

  for _, case in ipairs {
    { pack = "boxoban-100.txt", lengths = "boxoban-100.fewest", count = 4 },
    { pack = "microban.xsb", lengths = "microban-35.fewest", count = 30 },
  } do
    local folder = shell.root .. "/../shared/cases/sokoban/"
    local fewest = shell.read(folder .. case.lengths)
    local test = fewest and it or pending
    test("agrees with the known lengths of " .. case.pack, function()
      local command = ("seq %d | xargs -I N moongrid solve sokoban %s --level N"):format(
        case.count,
        folder .. case.pack
      )
      assert.equal(fewest:match(("%d+\n"):rep(case.count)), lengths(command))
    end)
  end

  it("takes at most 64 bytes a state", function()
    local room = ("#       #\n"):rep(3)
    here:write(
      "room",
      "#########\n#$      #\n" .. room .. "# $$$@..#\n#     ..#\n" .. room .. "#########"
    )
    local function peak(states)
      return here:peak(
        ("sh -c 'moongrid solve sokoban room --states %d; test $? = 3'"):format(states)
      )
    end
    assert.is_true(shell.sanitized or (peak(1e6) - peak(1)) * 2 ^ 20 <= 64 * 1e6)
  end)
end)
