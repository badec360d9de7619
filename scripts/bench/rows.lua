-- The boards that the benchmark runs each rule on.

---@class bench.Row: bench.Boards
---@field title string
---@field game string
---@field peer? "NumPy"|"QuickLife"|"fused C" per-cell C if left out
---@field unbounded? boolean
---@field lua_steps? integer plain Lua takes only so many, and its time is scaled

local BOMBS, SOUP, ROCKS = "O.........", require("inputs").SOUP, "OO##......"

-- stylua: ignore
---@type bench.Row[]
return {
  { 1, 200, 200, cells = BOMBS, steps = 10001, game = "bomberman", lua_steps = 501,
    title = "Bomberman 200x200, 10,001 steps" },
  { 1, 2048, 2048, cells = BOMBS, steps = 1001, game = "bomberman", lua_steps = 9,
    title = "Bomberman 2048x2048, 1,001 steps" },
  { 1, 200, 200, cells = BOMBS, steps = 10001, game = "bomberman", peer = "NumPy",
    title = "Bomberman 200x200, a step" },
  { 1, 2048, 2048, cells = BOMBS, steps = 1001, game = "bomberman", peer = "NumPy",
    title = "Bomberman 2048x2048, a step" },
  { 20000, 30, 30, cells = "ABC", game = "friends4", title = "Friends4, 20,000 of 30x30" },
  { 1, 1024, 1024, cells = "ABC", game = "friends4", title = "Friends4, 1024x1024" },
  { 200000, 6, 6, cells = "AB", game = "friends4", title = "Friends4, 200,000 of 6x6" },
  { 1, 2048, 2048, cells = SOUP, steps = 1000, game = "life", peer = "QuickLife",
    title = "Life 2048x2048, 1,000 steps" },
  { 1, 2048, 2048, cells = SOUP, steps = 1000, game = "life", peer = "QuickLife",
    unbounded = true, title = "Life 2048x2048, 1,000 steps, unbounded" },
  { 1, 2048, 2048, cells = SOUP, steps = 1000, game = "life", peer = "fused C",
    lua_steps = 5, title = "Life 2048x2048, 1,000 steps, by a user" },
  { 50000, 12, 6, cells = "RGBY", game = "puyo", title = "Puyo, 50,000 of 12x6" },
  { 500, 50, 50, cells = "RGBY", game = "puyo", title = "Puyo, 500 of 50x50" },
  { 1, 1024, 1024, cells = "RGBY", game = "puyo", title = "Puyo, 1024x1024" },
  { 50000, 8, 8, cells = "12345", game = "match3", title = "Match3, 50,000 of 8x8" },
  { 1000, 50, 50, cells = "12345", game = "match3", title = "Match3, 1,000 of 50x50" },
  { 1, 1024, 1024, cells = "12345", game = "match3", title = "Match3, 1024x1024" },
  { 20000, 10, 10, cells = ROCKS, steps = 10, game = "tilt",
    title = "Tilt, 20,000 of 10x10, 10 steps" },
  { 500, 50, 50, cells = ROCKS, steps = 10, game = "tilt",
    title = "Tilt, 500 of 50x50, 10 steps" },
  { 1, 1024, 1024, cells = ROCKS, steps = 10, game = "tilt",
    title = "Tilt, 1024x1024, 10 steps" },
}
