-- Each way of installing, from a copy of the source that is then deleted.
local shell = require "spec.support.shell"

local MAKE = "MAKEFLAGS= make -s -j$(nproc) "
local ROCKS = "MAKEFLAGS=-j$(nproc) luarocks --lua-version=5.4 --tree $HOME/tree "

describe("Moongrid", function()
  local here = shell.scratch(before_each, after_each)

  -- Without the build, which comes first on the path, or any folder of the user's; with the prefix on every path.
  local function run(command, input)
    local environment = [[
      export HOME=$PWD; unset MOONGRID_PATH LUA_PATH
      export PATH=$HOME/tree/bin:${PATH#*:} LUA_CPATH="$HOME/tree/lib/lua/5.4/?.so;;"
      export PKG_CONFIG_PATH=$HOME/tree/lib/pkgconfig LD_LIBRARY_PATH=$HOME/tree/lib
      set -eo pipefail; ]]
    return (here:output(environment .. command, input))
  end

  before_each(
    function()
      run(
        ("mkdir checkout; tar -C %s --exclude ./build --exclude ./.git -c . | tar -C checkout -x"):format(
          shell.quoted(shell.root)
        )
      )
    end
  )

  local function check_use()
    run "rm -rf checkout"
    assert.equal("4\n", run("moongrid run friends4", "2 3\nAAB\nAAB"))
    assert.equal("...\nO.O\n", run("moongrid run bomberman", "2 3 3\n.O.\n..."))
    assert.matches(here.path .. "/tree/share/", run "moongrid rules life", 1, true)
    assert.matches("Take cover", run "moongrid sweep bomberman-duel --runs 1")
    run "mkdir own; cd own; moongrid new mine"
    assert.matches("passed, 0 failed", run "moongrid batch --strict own")
    assert.matches("own/mine.lua", run "MOONGRID_PATH=$PWD/own moongrid rules mine")
    assert.matches(
      "[1-9] successes / 0 failures / 0 errors",
      run 'cd own; lua5.4 "$(command -v busted)" mine_spec.lua'
    )
    assert.equal(
      "4\n",
      run [[lua5.4 -e 'print((require("moongrid").load("friends4"):run "AA\nAA"))']]
    )
  end

  local function check_embedding()
    local printed = "0 0 0\n0 0 3\n0 0 2\n4 removed\n"
    for _, compiler in ipairs { "cc -std=c99", "c++ -x c++ -std=c++11" } do
      run(
        compiler
          .. " -Wall -Wextra -pedantic -Werror embed.c $(pkg-config --cflags --libs moongrid)"
      )
      assert.equal(printed, run "./a.out")
    end
    run "cc embed.c $(pkg-config --cflags --libs --static moongrid | sed s/-lmoongrid/-l:libmoongrid.a/)"
    assert.equal(printed, run "MOONGRID_PATH=$(pkg-config --variable=rulesdir moongrid) ./a.out")
    run "cc embed.c -Wl,--no-as-needed -l:libluajit-5.1.so.2 $(pkg-config --cflags --libs moongrid)"
    assert.equal(printed, run "./a.out")
    for _, command in ipairs { "luajit embed_luajit.lua", "python3 embed.py" } do
      assert.matches("4 removed", run("cd tree/share/doc/moongrid/scripts/examples; " .. command))
    end
    here:write(
      "grid.c",
      "#include <moongrid/grid.h>\nint main(void) { mg_pool *p; return mg_pool_new(&p, 0); }"
    )
    run "cc grid.c $(pkg-config --cflags --libs moongrid-grid) && ./a.out"
    assert.not_matches("lua", run "ldd a.out")
  end

  local function check_shell()
    assert.equal("", run "groff -man -ww -z tree/share/man/man1/moongrid.1 2>&1")
    for line, offered in pairs {
      ["s"] = "solve sweep",
      ["run fr"] = "friends4 friends4-swap",
      ["batch --fa"] = "--fail-fast",
    } do
      local script = [[. tree/share/bash-completion/completions/moongrid
        COMP_WORDS=(moongrid %s); COMP_CWORD=$((${#COMP_WORDS[@]} - 1))
        _moongrid moongrid "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[@]}"]]
      assert.equal(offered .. "\n", run(script:format(line)))
    end
  end

  it("installs with make, through DESTDIR, can be moved, and uninstalls", function()
    run(MAKE .. "-C checkout install PREFIX=$HOME/elsewhere DESTDIR=$HOME/stage")
    run "test ! -e elsewhere; mv stage/$HOME/elsewhere tree"
    run "cp checkout/scripts/examples/embed.c .; tar -cf source.tar checkout"
    check_use()
    check_embedding()
    check_shell()
    assert.matches("@class moongrid.Grid", here:read "tree/share/moongrid/types/moongrid.lua")
    here:write("tree/share/moongrid/rules/users.lua", "")
    run("tar -xf source.tar; " .. MAKE .. "-C checkout uninstall PREFIX=$HOME/tree")
    assert.equal("tree/share/moongrid/rules/users.lua\n", run "find tree ! -type d")
  end)

  it("installs from its tarball, which holds all of the source", function()
    run(MAKE .. "-C checkout dist; tar -xf checkout/build/moongrid-*.tar.gz")
    run "diff -r -x build checkout moongrid-*/; rm -r checkout; mv moongrid-* checkout"
    run(MAKE .. "-C checkout install PREFIX=$HOME/tree")
    check_use()
  end)

  it("installs from a rock, and can be removed", function()
    run(MAKE .. "-C checkout rock; mv checkout/build/*.src.rock .; rm -r checkout")
    run(ROCKS .. "install moongrid-*.src.rock")
    check_use()
    run(ROCKS .. "remove moongrid")
    assert.equal("", run "find tree -type f ! -name 'manifest*'")
  end)

  it("installs from a rock where pkg-config does not know Lua", function()
    run "mkdir pc; for name in jansson libutf8proc libpng zlib; do cp $(pkg-config --path $name) pc; done"
    run("cd checkout; export PKG_CONFIG_LIBDIR=$HOME/pc; " .. ROCKS .. "make")
    check_use()
  end)

  it("installs from a git URL", function()
    run "cd checkout; git init -q; git add .; git -c user.name=test -c user.email= commit -qm test"
    run(
      MAKE .. "-C checkout rockspec URL=git+file://$HOME/checkout; mv checkout/build/*.rockspec ."
    )
    run(ROCKS .. "install moongrid-*.rockspec")
    check_use()
  end)
end)
