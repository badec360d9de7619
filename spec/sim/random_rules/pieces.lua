-- The ways in which a rule can keep state. A rule is made of a few of these pieces.
--
-- `top` goes above the hooks, and `vars`, `params` and `setup` where their names say. `act` changes
-- the piece by the small integer `x`, and `read` is an integer that depends on its contents. A `$`
-- stands for a suffix that keeps names apart. All values stay small, so that runs can repeat.
--
-- `hooks` limits where it acts, and `override` makes another value for its parameter. `is_passive`
-- marks those that at most read `name.field` from the rule's locals, and a rule has at most one that
-- `is_costly`. No piece passes a table on without need, since that alone makes the engine watch it.
local pieces = {}

local function piece(name)
  return function(fields)
    fields.name = name
    pieces[#pieces + 1] = fields
  end
end

-- ---- Upvalues ----

piece "an upvalue" { top = "local n$ = 0", act = "n$ = (n$ + x + 1) % 3", read = "n$" }

piece "an upvalue that starts as nil" {
  top = "local n$",
  act = "n$ = x > 1 and x or nil",
  read = "(n$ or 7)",
}

piece "an upvalue that an inner closure sets" {
  top = "local n$ = 0",
  act = "local function outer() return function() n$ = (n$ + x) % 4 end end outer()()",
  read = "n$",
}

piece "a closure made by the file" {
  top = [[local function counter$()
    local n = 0
    return function(by) n = (n + by) % 3 end, function() return n end
  end
  local add$, get$ = counter$()]],
  act = "add$(x)",
  read = "get$()",
}

piece "a local that is one of two functions" {
  top = [[local function one$() return 1 end
  local function two$() return 2 end
  local mode$ = one$]],
  act = "mode$ = x % 2 == 0 and one$ or two$",
  read = "mode$()",
}

piece "a local that holds the sim" {
  top = "local me$, mine$",
  setup = "me$, mine$ = sim, board",
  act = "me$:count('score', x) mine$:set(2, 2, x)",
  read = "(me$ == sim and rawequal(mine$, board) and 1 or 0)",
}

-- ---- Local tables ----

piece "a memo" {
  top = [[local memo$, misses$ = {}, { 0 }
  local function square$(n)
    if not memo$[n] then memo$[n], misses$[1] = { n * n }, misses$[1] + 1 end
    return memo$[n][1]
  end]],
  act = "x = square$(x) % 5",
  read = "misses$[1]",
}

piece "a flat constant" {
  top = "local FLAT$ = { 3, 1, 4, 1, 5 }",
  act = "x = FLAT$[x + 1] % 5",
  read = "#FLAT$",
}

piece "a nested constant" {
  top = "local NESTED$ = { { to = { 1, 2 } }, { to = { 4, 0 } } }",
  act = "x = NESTED$[x % 2 + 1].to[x // 2 % 2 + 1]",
  read = "NESTED$[2].to[1]",
}

-- The numbers lie deep in their leaves, since the engine watches every table as deep as any value
-- that the hooks use. Only the write itself then shows that a branch can change.
local TREE = ("local tree$ = { @, a = { @, b = { @, c = { @, d = { @ } } } }, list = { { @ }, { @ } } }"):gsub(
  "@",
  "{ { 0 } }"
)
local TREE_SUM = ("(tree$@ + tree$.a@ + tree$.a.b@ + tree$.a.b.c@ + tree$.a.b.c.d@ \z
  + tree$.list[1]@ + 2 * tree$.list[2]@)"):gsub("@", "[1][1][1]")

for _, write in ipairs {
  "tree$[1] = leaf",
  "tree$.a[1] = leaf",
  "tree$.a.b[1] = leaf",
  "tree$.a.b.c[1] = leaf",
  "tree$.a.b.c.d[1] = leaf",
  "tree$.a.b.c.d = { leaf }",
  "local alias = tree$ local other = alias other[1] = leaf",
  "local alias = tree$.a if x == 9 then alias = {} end alias[1] = leaf",
  "local alias = x > 2 and tree$.a or tree$.a.b alias[1] = leaf",
  "local alias = tree$.missing or tree$.a alias[1] = leaf",
  "local node = tree$ for _, key in ipairs { 'a', 'b' } do node = node[key] end node[1] = leaf",
  "local last for i = 1, 3 do if last then last[1] = leaf end last = tree$.list[i] end",
  "local last ::again:: if last then last[1] = leaf else last = tree$.a goto again end",
  "for i = 1, #tree$.list do tree$.list[i][1] = { { (x + i) % 3 } } end",
  "for _, item in ipairs(tree$.list) do item[1] = leaf end",
  "for _, item in pairs(tree$.list) do item[1] = leaf end",
  "local alias = tree$.a local function set() alias[1] = leaf end set()",
  "local function outer() return function() tree$.a.b[1] = leaf end end outer()()",
  "local function find() return tree$.a end find()[1] = leaf",
  "local box = { tree$.a } box[1][1] = leaf",
  "local box = { [tree$.a] = true } next(box)[1] = leaf",
  "local function set(...) select(2, ...)[1] = leaf end set(1, tree$.a.b)",
  "local child = setmetatable({}, { __newindex = tree$.a }) child[1] = leaf",
  "table.insert(tree$.list, 1, { leaf }) if #tree$.list > 3 then table.remove(tree$.list) end",
  "tree$.list[1][1] = leaf table.sort(tree$.list, function(p, q) return p[1][1][1] < q[1][1][1] end)",
  "table.move({ leaf }, 1, 1, 1, tree$.a)",
  "rawset(tree$.a.b, 1, leaf)",
  "tree$.list[1], tree$.list[2] = tree$.list[2], tree$.list[1] tree$.list[1][1] = leaf",
} do
  piece "a tree" { top = TREE, act = "local leaf = { { x } } " .. write, read = TREE_SUM }
end

piece "a tree that is written through the vars" {
  top = TREE,
  setup = "sim.vars.branch$ = tree$.a",
  act = "sim.vars.branch$.b[1] = { { x } }",
  read = TREE_SUM,
}

piece "two locals for one table" {
  top = "local shown$ = { { 0 } } local hidden$ = { by = { way = shown$[1] } }",
  act = "hidden$.by.way[1] = x",
  read = "shown$[1][1]",
}

piece "two buffers" {
  top = "local front$, back$ = { 0 }, { 1 }",
  act = "back$[1] = (front$[1] + x) % 3 front$, back$ = back$, front$",
  read = "(front$[1] + 2 * back$[1])",
}

piece "a table that setup makes" {
  top = "local made$",
  setup = "made$ = { inner = { 0 } }",
  act = "made$.inner[1] = (made$.inner[1] + x) % 3",
  read = "made$.inner[1]",
}

piece "a large local" {
  top = "local large$ = {} for i = 1, 200 do large$[i] = i % 20 == 0 and { 0 } end",
  act = "large$[80][1] = (large$[80][1] + x) % 3",
  read = "large$[80][1]",
}

-- ---- Vars ----

piece "a var" {
  is_passive = true,
  vars = "n$ = 0",
  act = "sim.vars.n$ = (sim.vars.n$ + x) % 3",
  read = "sim.vars.n$",
}

piece "a var that comes and goes" {
  is_passive = true,
  act = "sim.vars.n$ = x > 2 and { x } or nil",
  read = "(sim.vars.n$ and sim.vars.n$[1] or 0)",
}

piece "a list that is rebuilt" {
  is_passive = true,
  vars = "list$ = { { 0 }, { 0 } }",
  act = "sim.vars.list$ = { { sim.vars.list$[2][1] }, { x % 2 } }",
  read = "sim.vars.list$[1][1]",
}

piece "vars that share a table, in a ring" {
  is_passive = true,
  setup = "local t = { 0 } t.ring = t sim.vars.p$, sim.vars.q$ = t, t",
  act = "sim.vars.p$.ring[1] = x if x == 4 then sim.vars.q$ = { 4 } end \z
    if x == 0 then sim.vars.q$ = sim.vars.p$ end",
  read = "sim.vars.q$[1]",
}

piece "constants that are compared with a var" {
  top = "local EAST$, WEST$ = { 1 }, { 1 }",
  vars = "heading$ = EAST$",
  act = "if x > 1 then sim.vars.heading$ = sim.vars.heading$ == EAST$ and WEST$ or EAST$ end",
  read = "(sim.vars.heading$ == EAST$ and 1 or sim.vars.heading$ == WEST$ and 2 or 3)",
}

piece "a local that is a first var too" {
  top = "local both$ = { 0 }",
  vars = "both$ = both$",
  act = "sim.vars.both$[1] = x",
  read = "(both$[1] + (sim.vars.both$ == both$ and 1 or 0))",
}

piece "a constant that is copied into the vars" {
  is_passive = true,
  needs_passive_rule = true,
  top = "local FIRST$ = { n = 1 }",
  vars = "copy$ = FIRST$",
  act = "sim.vars.copy$.n = x",
  read = "(FIRST$.n + 2 * sim.vars.copy$.n)",
}

piece "large vars" {
  is_passive = true,
  setup = "sim.vars.large$ = {} for i = 1, 200 do sim.vars.large$[i] = i // 5 == 14 and { 0 } end",
  act = "sim.vars.large$[70 + x][1] = x % 2",
  read = "(sim.vars.large$[71][1] + sim.vars.large$[74][1])",
}

piece "many vars" {
  is_passive = true,
  setup = "for i = 1, 200 do sim.vars[i] = 0 end",
  act = "sim.vars[150] = x % 2",
  read = "sim.vars[150]",
}

-- ---- Grids ----

piece "a grid in a local" {
  top = "local grid$ = moongrid.grid(2, 2)",
  act = "grid$:set(1, 2, x)",
  read = "grid$:sum()",
}

piece "a grid in a table that is only read" {
  top = "local GRIDS$ = { { moongrid.grid(2, 2) } }",
  act = "GRIDS$[1][1]:fill(x)",
  read = "GRIDS$[1][1]:sum()",
}

piece "a result in a local" {
  top = "local grid$",
  act = "if x ~= 2 then grid$ = (board + x) % 3 end",
  read = "(grid$ and grid$:sum() or 0)",
}

piece "results in a large local table" {
  top = "local grids$ = {} for i = 1, 200 do grids$[i] = false end",
  act = "grids$[x % 2 + 1] = board:eq(x) | board:gt(3)",
  read = "(grids$[1] and grids$[1]:count() or 0)",
}

piece "a grid in the first vars" {
  is_passive = true,
  vars = "grid$ = moongrid.grid(2, 2)",
  act = "sim.vars.grid$:set(2, 1, x)",
  read = "sim.vars.grid$:sum()",
}

piece "results in the vars" {
  is_passive = true,
  vars = "grids$ = {}",
  act = "sim.vars.grids$[x % 2 + 1] = (board * 2 + x) % 3",
  read = "(sim.vars.grids$[2] and sim.vars.grids$[2]:sum() or 0)",
}

piece "a layer" {
  is_passive = true,
  act = "sim.layers.marks:assign((sim.layers.marks + board:eq(x)) % 2)",
  read = "sim.layers.marks:sum()",
}

piece "a layer that a var names" {
  is_passive = true,
  setup = "sim.vars.layer$ = sim.layers.marks",
  act = "sim.vars.layer$:set(2, 3, x)",
  read = "sim.layers.marks:get(2, 3)",
}

-- ---- Metatables ----

local CLASS = [[local Class$ = { made = 0 }
  Class$.__index = Class$
  function Class$:add(by) self.n = (self.n + by) % 3 end ]]

piece "an object in a local" {
  top = CLASS .. "local object$ = setmetatable({ n = 0 }, Class$)",
  act = "object$:add(x)",
  read = "object$.n",
}

piece "an object in the first vars" {
  top = CLASS,
  vars = "object$ = setmetatable({ n = 0 }, Class$)",
  act = "sim.vars.object$:add(x) Class$.made = x % 2",
  read = "(sim.vars.object$.n + sim.vars.object$.made)",
}

piece "a table that fills itself when it is read" {
  top = [[local lazy$ = setmetatable({ size = 0 }, { __index = function(t, key)
    t[key], t.size = t.size, t.size + 1
    return t[key]
  end })]],
  act = "x = lazy$[x] % 5",
  read = "lazy$.size",
}

piece "a metatable that changes" {
  top = "local A$, B$, plain$ = { __index = { n = 1 } }, { __index = { n = 2 } }, {}",
  act = "setmetatable(plain$, x == 1 and A$ or x == 2 and B$ or nil)",
  read = "(plain$.n or 0)",
}

piece "a metatable that setup makes" {
  is_passive = true,
  setup = "sim.vars.front$ = setmetatable({}, { __index = { n = 0 } })",
  act = "getmetatable(sim.vars.front$).__index.n = x",
  read = "sim.vars.front$.n",
}

-- ---- Closures in the vars ----

local CLOSURES = [[local n = x
  sim.vars.add$, sim.vars.get$ = function(by) n = (n + by) % 3 end, function() return n end ]]

piece "closures that setup makes" {
  is_passive = true,
  setup = CLOSURES,
  act = "sim.vars.add$(x)",
  read = "sim.vars.get$()",
}

piece "closures that steps make" {
  act = "if not sim.vars.add$ or x == 4 and sim.vars.get$() == 2 then "
    .. CLOSURES
    .. "end sim.vars.add$(1)",
  read = "(sim.vars.get$ and sim.vars.get$() or 0)",
}

piece "a closure over the sim" {
  is_passive = true,
  setup = "sim.vars.mark$ = function(n) board:set(2, 1, n) sim:count('score', n) end",
  act = "sim.vars.mark$(x)",
  read = "board:get(2, 1)",
}

piece "closures in a local and in the vars, with one upvalue" {
  top = "local get$",
  setup = "local n = 0 get$, sim.vars.set$ = function() return n end, function(to) n = to end",
  act = "sim.vars.set$(x)",
  read = "get$()",
}

-- What a step changes through this counts as a change of the vars, which the model leaves out.
piece "a closure over a local" {
  hooks = "move moves view",
  top = "local n$ = 0",
  setup = "sim.vars.add$ = function(by) n$ = (n$ + by) % 3 end",
  act = "sim.vars.add$(x)",
  read = "n$",
}

piece "a function in the first vars" {
  top = "local n$ = 0",
  vars = "add$ = function(by) n$ = (n$ + by) % 3 return n$ end",
  act = "sim.vars.add$(x)",
  read = "sim.vars.add$(0)",
}

-- ---- The rest of a sim ----

piece "a parameter that is read" {
  params = "table$ = { 2, { 3 } }",
  override = function() return { 1, { 0 } } end,
  act = "x = (x + sim.params.table$[2][1]) % 5",
  read = "sim.params.table$[1]",
}

piece "a parameter that is written" {
  params = "table$ = { 2, { 3 } }",
  act = "sim.params.table$[2][1] = x",
  read = "sim.params.table$[2][1]",
}

-- As for "a closure over a local", a step's change to this would keep a run going.
piece "a parameter that is given and written" {
  hooks = "move moves view",
  params = "table$ = { 2, { 3 } }",
  override = function() return { 1, { 0 } } end,
  act = "sim.params.table$[2][1] = x",
  read = "sim.params.table$[2][1]",
}

piece "draws" { is_passive = true, act = "if x == 1 then x = math.random(4) end", read = "0" }

piece "a counter that is added to" { is_passive = true, act = "sim:count('score', x)", read = "0" }

piece "a counter that is read" {
  is_passive = true,
  act = "if sim.counters.laps < 45 then sim:count 'laps' else x = (x + 1) % 5 end",
  read = "(sim.counters.laps // 45)",
}

piece "the clock" {
  is_passive = true,
  act = "if x == 3 then x = (sim.tick + sim.last_change) % 5 end",
  read = "0",
}

piece "an ending" {
  is_passive = true,
  act = "sim:count 'age' if x == 2 and sim.counters.age > 40 then sim:stop 'old' end",
  read = "0",
}

-- The clone looks ahead too, and the model replays every look, so their number is kept low.
for _, looks in ipairs { "looks$", "sim.vars.looks$" } do
  for _, ahead in ipairs { "twin:step(2)", "pcall(twin.play, twin, 0) twin:step(1)" } do
    piece "a look ahead" {
      is_passive = looks ~= "looks$",
      hooks = "step move",
      is_costly = true,
      top = "local looks$ = 0",
      setup = looks .. " = 2",
      act = ([[if x %% 2 == 1 and LOOKS > 0 then
        LOOKS = LOOKS - 1
        local twin = sim:clone(x == 3 and 8 or nil)
        %s
        x = twin:output "digest" %% 5
      end]]):format(ahead):gsub("LOOKS", looks),
      read = looks,
    }
  end
end

return pieces
