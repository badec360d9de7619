-- Runs a recorded command, and reads and writes the files in expected/. An entry there is
-- "$ COMMAND", the filtered standard output, and "[exit STATUS]".
local json = require "dkjson"
local shell = require "spec.support.shell"

local transcript = { folder = shell.root .. "/spec/release" }

-- ---- Filters, which drop timings and the wording of messages ----

local filters = {}

local function keep_lines(text, keep)
  return (text:gsub("[^\n]*\n", function(line) return keep(line) and line or "" end))
end

function filters.text(text)
  return keep_lines(text, function(line) return line:find "^%u+ " or line:find "^%d+ %l" end)
end

function filters.tap(text)
  return keep_lines(text, function(line) return not line:find "^#" end)
end

-- The last two columns are the message, which may be quoted and span lines, and the seconds.
function filters.csv(text)
  return (
    text:gsub("(.-),[%d.]+\r\n", function(record)
      local unquoted = record:gsub('%b""', function(field) return ("x"):rep(#field) end)
      local comma = unquoted:match "^.*(),"
      return record:sub(1, comma) .. (comma < #record and "MESSAGE" or "") .. ",SECONDS\r\n"
    end)
  )
end

-- Each element, with the attributes that name it and count its results.
function filters.junit(text)
  local lines = {}
  for tag, attributes in text:gmatch "<(/?[%w-]+)([^>]*)>" do
    local line = tag
    for _, name in ipairs { "name", "file", "line", "tests", "failures", "errors", "skipped" } do
      line = line .. (attributes:match(" " .. name .. '="[^"]*"') or "")
    end
    table.insert(lines, line .. "\n")
  end
  return table.concat(lines)
end

function filters.json(text)
  text = text
    :gsub('"seconds":%s*[%d.e+-]+', '"seconds":0')
    :gsub("\\.", { ["\\\\"] = "\\u005c", ['\\"'] = "\\u0022" })
  return (
    text:gsub('("message":)%s*"[^"]*"', '%1"MESSAGE"'):gsub('("replay":)%s*"[^"]*"', '%1"COMMAND"')
  )
end

-- ---- Running ----

function transcript.copy_files(scratch)
  scratch:output(("cp -R %s/files/. ."):format(shell.quoted(transcript.folder)))
end

-- Gives the result, which is the filtered output and the exit status, and standard error.
function transcript.run(scratch, command, format)
  local prelude = ('BUILD=%s INCLUDE=%s; lua() { %s "$@"; }; '):format(
    shell.quoted(shell.build),
    shell.quoted(shell.root .. "/include"),
    shell.lua
  )
  local status, out, err = scratch:run(prelude .. command)
  return { out = format and filters[format](out) or out, status = status }, err
end

-- ---- Storing ----

function transcript.path(group) return ("%s/expected/%s.txt"):format(transcript.folder, group.name) end

function transcript.entry(command, result)
  return ("$ %s\n%s[exit %d]\n"):format(command, result.out, result.status)
end

-- Gives a group's recorded results, by command.
function transcript.read(group)
  local results, text =
    {}, assert(shell.read(transcript.path(group)), group.name .. " is not recorded")
  for command, out, status in text:gmatch "%$ ([^\n]*)\n(.-)%[exit (%d+)%]\n" do
    results[command] = { out = out, status = tonumber(status) }
  end
  return results
end

-- ---- Comparing JSON ----

local function decode_lines(text)
  local values = {}
  for line in text:gmatch "[^\n]+" do
    local value, after = json.decode(line, 1, json.null)
    assert(value and after > #line, "not a line of JSON: " .. line)
    table.insert(values, value)
  end
  return values
end

local function is_object(value)
  return type(value) == "table" and (getmetatable(value) or {}).__jsontype == "object"
end

-- The release gives null for a cycle, or its start, that it did not find. A later version may.
local MAY_BE_FOUND = { cycle = true, start = true }

-- Takes from `actual` the keys that `expected` lacks, at any depth. Lists keep their length.
local function drop_new_keys(actual, expected)
  if type(actual) ~= "table" or type(expected) ~= "table" then return end
  for key, value in pairs(actual) do
    if is_object(expected) and expected[key] == nil then
      actual[key] = nil
    elseif MAY_BE_FOUND[key] and expected[key] == json.null then
      actual[key] = json.null
    else
      drop_new_keys(value, expected[key])
    end
  end
end

-- Gives the expected and the actual output as values that must be the same.
function transcript.comparable(expected, actual, format)
  if format ~= "json" then return expected, actual end
  local old, new = decode_lines(expected), decode_lines(actual)
  drop_new_keys(new, old)
  return old, new
end

return transcript
