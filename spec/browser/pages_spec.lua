-- Opens the HTML pages in headless Chromium. A script is appended to a copy of each, which works the
-- page as a reader would and leaves what it saw in the document.
local shell = require "spec.support.shell"

describe("in a browser", function()
  local here = shell.scratch(before_each, after_each)

  local function chromium(arguments)
    local as_root = here:output "id -u" == "0\n" and "--no-sandbox " or ""
    return here:output(
      "chromium --headless --disable-gpu --disable-quic --no-first-run --disable-background-networking \z
      --disable-component-update --disable-sync --user-data-dir=profile --window-size=1100,800 "
        .. as_root
        .. arguments
    )
  end

  local function observe(page, script)
    local probe = [[<script>
      const seen = [], see = (...what) => seen.push(what.join(" "));
      const text = (selector) => document.querySelector(selector).textContent;
      const press = (key) => document.dispatchEvent(new KeyboardEvent("keydown", { key }));
      const wait = (ms) => new Promise((go) => setTimeout(go, ms));
      (async () => { %s })().catch(see).then(() => (document.body.dataset.seen = encodeURIComponent(seen.join("\n"))));
    </script>]]
    here:write("probe.html", here:read(page) .. probe:format(script))
    local seen =
      chromium('--virtual-time-budget=20000 --dump-dom "file://$PWD/probe.html"'):match 'data%-seen="(.-)"'
    return (seen:gsub("%%(%x%x)", function(hex) return string.char(tonumber(hex, 16)) end))
  end

  local function screenshot(page)
    here:output("mkdir -p " .. shell.build .. "/screenshots")
    chromium(
      ('--screenshot=%s/screenshots/%s.png "file://$PWD/%s"'):format(
        shell.build,
        page:match "%w+",
        page
      )
    )
  end

  it("a replay steps, scrubs, plays, and describes its cells", function()
    here:output("moongrid run bomberman -o replay.html", "2 3 9\nO..\n...\n")
    screenshot "replay.html"
    assert.not_matches(
      "https?://",
      (here:read("replay.html"):gsub("http://www.w3.org/2000/svg", ""))
    )
    local seen = observe(
      "replay.html",
      [[
      const board = document.querySelector("#board"), scrubber = document.querySelector("#scrubber");
      const pixel = (x, y) => [...board.getContext("2d").getImageData(x, y, 1, 1).data].slice(0, 3);
      see(text("#step"), text("#cycle"), document.querySelector("#band").hidden, pixel(8, 8), pixel(64, 8));
      press("ArrowRight"); document.querySelector("#forward").click();
      see(text("#step"), pixel(64, 8), "outlines", pixel(1, 20), pixel(57, 20));
      const box = board.getBoundingClientRect();
      board.dispatchEvent(new PointerEvent("pointermove", { clientX: box.left + 60, clientY: box.top + 60 }));
      see(text("#hover"), text("#plots h2"));
      scrubber.value = 7; scrubber.dispatchEvent(new Event("input")); press("ArrowLeft");
      see(text("#step"));
      press(" "); see(text("#play")); await wait(5000); see(text("#step"), text("#play"));]]
    )
    assert.equal(
      "step 0 of 9 A cycle of period 4 from step 1 false 230,159,0 35,40,51\n\z
      step 2 of 9 230,159,0 outlines 230,159,0 255,255,255\n\z
      row 2, column 2: O, board = 3 cells changed5\n\z
      step 6 of 9\nPause\nstep 9 of 9 Play",
      seen
    )
  end)

  it("a replay plots its counters, and keeps a user's words as text", function()
    local name = "<img src=x onerror=document.title=1>{{DATA}}"
    here:write(
      name .. ".lua",
      [[return require("moongrid").rule {
      symbols = ".<&", counters = { "n" }, params = { word = "</script><b id=planted>" },
      step = function(_, sim) sim:count("n", (1 << 62) + 1); sim:stop "<!--<script><i id=planted>" end }]]
    )
    here:output("moongrid run " .. shell.quoted(name .. ".lua") .. " -o replay.html", "<&")
    local seen = observe(
      "replay.html",
      [[press("End");
      see(text("h1"), document.querySelectorAll("img, #planted").length, text("#legend"), text("#plots h2"));
      see(text("#settings").endsWith("'<\/script><b id=planted>'"), text("#notes").length);]]
    )
    assert.equal(name .. " 0 <& n4611686018427387905\ntrue 35", seen)
  end)

  it("a sweep's report has a row and two plots for each combination", function()
    here:rule 'extends = "match3", params = { label = "" }'
    here:output "moongrid sweep r.lua --runs 300 --set colours=4,5,6 --set 'label=<b id=planted>' -o sweep.html"
    screenshot "sweep.html"
    local seen = observe(
      "sweep.html",
      [[
      const count = (selector) => document.querySelector("section").querySelectorAll(selector).length;
      see(text("h2"), count("svg"), count("circle"), count("rect") > 20, count("#planted"), text("td"));]]
    )
    assert.equal("score 6 3 true 0 colours=4 label=<b id=planted>", seen)
  end)
end)
