-- Drives headless Chromium over its DevTools pipe, so that keys and taps are real ones and the
-- browser does with them what it does for a reader.
local shell = require "spec.support.shell"

local Browser = {}
Browser.__index = Browser

local KEY_CODES =
  { Tab = 9, [" "] = 32, End = 35, Home = 36, ArrowLeft = 37, ArrowRight = 39, ArrowDown = 40 }

local function quoted(text)
  return '"'
    .. text:gsub('[%c"\\]', function(char) return ("\\u%04x"):format(char:byte()) end)
    .. '"'
end

-- It reads commands from descriptor 3 and answers on 4. The deadline only keeps a fault from hanging
-- the suite.
function Browser.start(folder)
  local as_root = folder:output "mkfifo answers; id -u" == "0\n" and "--no-sandbox" or ""
  local command =
    "cd %s && timeout 900 chromium --headless --disable-gpu --disable-quic --no-first-run \z
    --disable-background-networking --disable-component-update --disable-sync %s \z
    --user-data-dir=profile --remote-debugging-pipe 3<&0 4>answers </dev/null >log 2>&1"
  local self = setmetatable({ folder = folder, id = 0 }, Browser)
  self.commands = assert(io.popen(command:format(shell.quoted(folder.path), as_root), "w"))
  self.answers = assert(io.open(folder.path .. "/answers", "rb"))
  local target = self:send("Target.createTarget", '"url":"about:blank"'):match '"targetId":"%w+"'
  self.session =
    self:send("Target.attachToTarget", target .. ',"flatten":true'):match '"sessionId":"%w+"'
  self:send "Page.enable"
  return self
end

function Browser:stop()
  self.session = nil
  self:send "Browser.close"
  self.commands:close()
  self.answers:close()
end

-- Gives the next message that starts so. Each ends with a zero byte.
function Browser:await(start)
  while true do
    local bytes = {}
    repeat
      bytes[#bytes + 1] = self.answers:read(1)
        or error("Chromium ended:\n" .. self.folder:read "log")
    until bytes[#bytes] == "\0"
    local message = table.concat(bytes)
    assert(not message:find '^{"method":"Runtime.exceptionThrown"', message)
    if message:sub(1, #start) == start then return message end
  end
end

-- `params` is the inside of a JSON object.
function Browser:send(method, params)
  self.id = self.id + 1
  local session = self.session and self.session .. "," or ""
  self.commands:write(
    ('{"id":%d,%s"method":"%s","params":{%s}}\0'):format(self.id, session, method, params or "")
  )
  self.commands:flush()
  local answer = self:await(('{"id":%d,'):format(self.id))
  assert(answer:find '^{"id":%d+,"result"' and not answer:find '"exceptionDetails"', answer)
  return answer
end

-- A window narrower than 500 pixels is a phone's.
function Browser:open(path, width)
  local is_phone = width < 500
  local screen = '"width":%d,"height":%d,"deviceScaleFactor":1,"mobile":%s'
  self:send(
    "Emulation.setDeviceMetricsOverride",
    screen:format(width, is_phone and 640 or 800, is_phone)
  )
  self:send("Emulation.setTouchEmulationEnabled", ('"enabled":%s'):format(is_phone))
  self:send "Runtime.enable"
  self:send("Page.navigate", '"url":' .. quoted("file://" .. path))
  self:await '{"method":"Page.loadEventFired"'
end

-- The value of a JavaScript expression or promise, as text. `$` finds an element.
function Browser:value(expression)
  local script =
    "(async ($) => encodeURIComponent(await (%s)))((selector) => document.querySelector(selector))"
  local answer = self:send(
    "Runtime.evaluate",
    '"awaitPromise":true,"expression":' .. quoted(script:format(expression))
  )
  return (
    answer
      :match('"value":"(.-)"')
      :gsub("%%(%x%x)", function(hex) return string.char(tonumber(hex, 16)) end)
  )
end

function Browser:text(selector) return self:value(("$(%s).innerText"):format(quoted(selector))) end

function Browser:press(...)
  for _, key in ipairs { ... } do
    local event = '"type":"%s","key":"%s","windowsVirtualKeyCode":%d,"text":"%s"'
    for _, kind in ipairs { "keyDown", "keyUp" } do
      self:send(
        "Input.dispatchKeyEvent",
        event:format(kind, key, KEY_CODES[key] or 0, #key == 1 and key or "")
      )
    end
  end
end

-- A point at fractions of an element's width and height, as the fields of an event.
function Browser:point(selector, across, down)
  local script =
    '(({ x, y, width, height }) => `"x":${x + width * %s},"y":${y + height * %s}`)($(%s).getBoundingClientRect())'
  return self:value(script:format(across or 0.5, down or 0.5, quoted(selector)))
end

function Browser:hover(...)
  self:send("Input.dispatchMouseEvent", '"type":"mouseMoved",' .. self:point(...))
end

-- The browser makes a click of the touch a little later, so this waits for it to draw twice.
function Browser:tap(...)
  self:send(
    "Input.dispatchTouchEvent",
    '"type":"touchStart","touchPoints":[{' .. self:point(...) .. "}]"
  )
  self:send("Input.dispatchTouchEvent", '"type":"touchEnd","touchPoints":[]')
  self:value "new Promise((go) => requestAnimationFrame(() => requestAnimationFrame(go)))"
end

function Browser:screenshot(name)
  self.folder:write("shot", self:send("Page.captureScreenshot"):match '"data":"(.-)"')
  local folder = shell.quoted(shell.build .. "/screenshots")
  self.folder:output(("mkdir -p %s && base64 -d shot > %s/%s.png"):format(folder, folder, name))
end

return Browser
