-- The SDL2 example, built against the library and played without a display. See sdl_input.c.
local shell = require "spec.support.shell"

describe("the SDL2 player", function()
  local here = shell.scratch(before_each, after_each)
  local PLAYER = shell.build .. "/sdl_player"
  -- SDL is not built to share a process with a sanitized library.
  local it = shell.sanitized and pending or it

  setup(function()
    local command = "cc -std=c99 -Wall -Wextra -Werror -Iinclude scripts/examples/sdl_player.c \z
      spec/embed/sdl_input.c -Wl,--wrap=SDL_WaitEvent,--wrap=SDL_RenderPresent -o %s \z
      %s/libmoongrid.so.0 -Wl,-rpath,%s $(pkg-config --cflags --libs sdl2 SDL2_gfx)"
    local build = shell.quoted(shell.build)
    assert(shell.sanitized or os.execute(command:format(shell.quoted(PLAYER), build, build)))
  end)

  local function play(rule, board, events)
    if board then here:write("board.txt", board) end
    local command = "SDL_VIDEODRIVER=dummy %s %s %s"
    local input = events:gsub(", ", "\n") .. "\n"
    return (here:output(command:format(PLAYER, rule, board and "board.txt" or ""), input))
  end

  -- The first x at which a row of pixels has a colour.
  local function find_colour(frame, y, rgb)
    local width, pixels = here:read(frame .. ".ppm"):match "^P6 (%d+) %d+ 255\n(.*)"
    for x = 0, width - 1 do
      if string.unpack(">I3", pixels, 3 * (y * tonumber(width) + x) + 1) == rgb then return x end
    end
  end

  it("slides a tile across the window, and undoes the move", function()
    assert.equal(
      "2 0 0 0\nlevel 1  turns 0  score 0\n",
      play("2048", "2 0 0 0", "key Right, text u")
    )
    local places = {}
    for frame = 1, 10 do
      places[frame] = find_colour(frame, 10, 0x56B4E9)
    end
    assert.same({ 1, 61, 121, 181, 241, 301, 361, 421, 481, 1 }, places)
  end)

  it("swaps by a drag, and shows the cascade", function()
    local out = play("match3", "1 1 2\n3 4 1", "press 500 100, release 500 300")
    assert.matches("^0 0 0\n3 4 2\nlevel 1  turns 1", out)
    assert.truthy(here:read "16.ppm")
  end)

  it("takes clicks, the rule's keys and typed moves", function()
    here:rule [[keys = { space = "mark", x = 7 }, moves = { "1 2", "1 3 mark", 7, "far off" },
      move = function(board, sim, move) board:set(1, sim.turns, type(move) == "table" and #move or move) end]]
    local events = "press 200 9, release 200 9, press 400 9, key Space, text x, \z
      text :, text far offu, key Backspace, key Return"
    assert.equal("2 3 7 2\nlevel 1  turns 4\n", play("r.lua", "0 0 0 0", events))
  end)

  it("changes level, restarts, and says why a move is refused", function()
    local pack = "; 1\n#@$.#\n\n; 2\n#@ $.#\n"
    local out = play("sokoban", pack, "text n, key Right, text r, key Left")
    assert.matches("^#@ $.#\nlevel 2  turns 0  pushes 0\n.*the way is blocked", out)
    assert.matches("pushes 1  won\n$", play("sokoban", pack, "key Right, text q, text u"))
    assert.matches("level 2  turns 0", play("sokoban", nil, "text n"))
  end)

  it("saves a game for another run", function()
    local out = play("2048", "2 2 0", "key Right, key F5")
    assert.equal(out:gsub("saved", "restored"), play("2048", "8", "key F9"))
    assert.matches("another rule", play("sokoban", nil, "key F9"))
  end)

  it(
    "steps a rule that has no moves",
    function() assert.matches("^O\nO\nO\n", play("life", "3o!", "text .")) end
  )
end)
