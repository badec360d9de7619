-- What users may depend on is listed in spec/public_names.txt. A line may be added there, and no line
-- that has been released may go or change.
local moongrid = require "moongrid"
local shell = require "spec.support.shell"

local errors = debug.getregistry()["moongrid.require"] "script.runtime.errors"

describe("the public names", function()
  local here = shell.scratch(before_each, after_each)
  local found = {}

  local function add(kind, names)
    assert(names[1], "nothing was found for " .. kind)
    for _, name in ipairs(names) do
      table.insert(found, kind .. ": " .. name)
    end
  end

  local function all(text, pattern)
    local names = {}
    for name in text:gmatch(pattern) do
      table.insert(names, name)
    end
    return names
  end

  -- The engine knows what it would have taken when it refuses a name.
  local function choices(kind, mistake)
    local unknown, names = errors.unknown, {}
    errors.unknown = function(_, _, known)
      names = known
      return "unknown"
    end
    pcall(mistake)
    errors.unknown = unknown
    add(kind, names)
  end

  local function find_lua_names()
    local grid, rule = moongrid.grid(2, 2), moongrid.load "2048"
    choices("moongrid", function() return moongrid.x end)
    choices("grid", function() return grid.x end)
    choices("shape", function() grid:neighbours "x" end)
    choices("direction", function() moongrid.turn "x" end)
    choices("axis", function() grid:run_lengths "x" end)
    choices("wrap", function() grid:wrap "x" end)
    choices("group", function() return (grid + 1):groups()().x end)
    for _, name in ipairs { "gravity", "merge", "close_up", "slide", "drop_groups", "rays", "shift" } do
      choices(name .. " option", function() grid[name](grid, "up", { x = 1 }) end)
    end
    choices("push option", function() grid:push(grid:eq(0), "up", { x = 1 }) end)
    choices("push_along option", function() grid:push_along(grid:eq(0), "U", { x = 1 }) end)
    choices("scatter option", function() grid:scatter(0, 0, { x = 1 }) end)
    choices("scatter combine", function() grid:scatter(0, 0, { combine = "x" }) end)
    choices("scatter edge", function() grid:scatter(0, 0, { edge = "x" }) end)
    for _, name in ipairs { "flood", "distances" } do
      choices(name .. " option", function() grid[name](grid, grid:eq(0), { x = 1 }) end)
    end
    for _, name in ipairs { "pad", "rotate" } do
      choices(name .. " option", function() grid[name](grid, 1, { x = 1 }) end)
    end
    choices("groups option", function() grid:groups { x = 1 } end)
    choices("rule key", function() moongrid.rule { x = 1 } end)
    choices("sim", function() return rule:sim(grid).x end)
    choices("sim option", function() rule:sim(grid, { x = 1 }) end)
    choices("input", function()
      moongrid.rule({ step = print, read = function(i) i:x() end }):sim "1"
    end)
    add("busted", errors.names(require "moongrid.busted"))
    add("luaunit", errors.names(require "moongrid.luaunit"))
  end

  local function offered(command, input)
    local _, out, err = here:run(command, input)
    return all((out .. err):match "choose from ([^;\n]*)", "[^, ]+")
  end

  local function find_command_names()
    add("command", offered "moongrid x")
    for _, command in ipairs { "run", "batch", "watch", "play", "solve", "diff", "sweep" } do
      add(command .. " flag", offered("moongrid " .. command .. " --x"))
    end
    add("batch format", offered "moongrid batch --format x")
    add("sweep format", offered "moongrid sweep --format x")
    add("scenario key", offered("moongrid batch -", '{"x": 1}'))
    add("run --json", all(here:output("moongrid run puyo --json", "R"), '[{,]"([%w_]+)":'))
    add(
      "batch jsonl",
      all(
        here:output("moongrid batch - --format jsonl", '{"rule": "puyo", "board": "R"}'),
        '"([%w_]+)":'
      )
    )
    for _, name in ipairs(all("\n" .. here:output "moongrid rules", "\n(%S+)")) do
      local facts = here:output("moongrid rules " .. name)
      add(name .. " prints", all(facts:match "Prints:([^\n]*)", "%S+"))
      if facts:find "Parameters:" then
        add(name .. " takes", all(facts:match "Parameters:([^\n]*)", "%S+"))
      end
    end
  end

  -- Whole declarations, since the order of arguments, fields and members is public too.
  local function find_c_names()
    for _, header in ipairs(shell.list "include/moongrid/*.h") do
      local text =
        shell.read(header):gsub("//[^\n]*", ""):gsub("#ifdef.-#endif", ""):gsub("#[^\n]*", "")
      text = text:gsub("%s+", " "):gsub("%b{}", function(body) return (body:gsub(";", "\1")) end)
      local declarations = all(text, " ([^;]*);")
      for i, declaration in ipairs(declarations) do
        declarations[i] = declaration:gsub("\1", ";"):gsub("%( ", "(")
      end
      add(header:match "[^/]*$", declarations)
    end
  end

  it("are those on the list", function()
    find_lua_names()
    find_command_names()
    find_c_names()
    table.sort(found)
    local path = shell.build .. "/public_names.txt"
    assert(io.open(path, "w")):write(table.concat(found, "\n"), "\n"):close()
    here:output(("diff %s/spec/public_names.txt %s"):format(shell.root, path))
  end)

  it("of the command line are all in the help, the manual page and the docs", function()
    local manual = shell.read("docs/moongrid.1"):gsub("\\%-", "-")
    local docs = here:output(("cat %s/docs/*.md"):format(shell.root))
    for command, flag in shell.read("spec/public_names.txt"):gmatch "(%a+) flag: (%S+)" do
      for _, text in ipairs { here:output("moongrid " .. command .. " --help"), manual, docs } do
        assert.matches(flag, text, 1, true)
      end
    end
  end)

  for library, headers in pairs { libmoongrid = "*.h", ["libmoongrid-grid"] = "grid.h" } do
    local function symbols(flags, files, pattern)
      return all(here:output(("cd %s; nm %s %s"):format(shell.root, flags, files)), pattern)
    end

    -- Not Lua's, which has `print` and `os.exit` though no rule can reach them.
    local function own_objects()
      local list = library == "libmoongrid" and "EMBED_OBJECTS" or "GRID_OBJECTS"
      local target = ("list: ; @echo $(filter-out %%/lua_streams.o,$(%s))"):format(list)
      local make = "MAKEFLAGS= make -s -C %s BUILD=%s --eval %s list"
      return (here:output(make:format(shell.root, shell.build, shell.quoted(target))))
    end

    it("are all that " .. library .. " exports", function()
      local text = here:output(("cat %s/include/moongrid/%s"):format(shell.root, headers))
      local declared = all(text:gsub("//[^\n]*", ""), "(mg_[%w_]+)%(")
      local archive = ("%s/%s.a"):format(shell.build, library)
      local exported = symbols("--extern-only --defined-only", archive, " %a ([%a][%w_]*)\n")
      table.sort(declared)
      table.sort(exported)
      assert.same(declared, exported)
    end)

    -- The sanitizers bring state and calls of their own.
    if not shell.sanitized then
      it("lead to no global state, exit or printing in " .. library, function()
        assert.same({}, symbols("--format=sysv", own_objects(), "([^\n]*|%.[bd][sa][st]a?)\n"))
        for _, name in ipairs(symbols("--undefined-only", own_objects(), "U (%S+)")) do
          for banned in
            ("exit _exit abort printf fprintf puts fputs fwrite write stdout stderr"):gmatch "%S+"
          do
            assert.not_equal(banned, name)
          end
        end
      end)
    end
  end
end)
