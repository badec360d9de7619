-- What the specs of moongrid batch share.
local support = {}

-- A line of JSONL whose answer is 4.
function support.line(fields)
  return '{"rule": "friends4", "board": ["AA", "AA"], ' .. fields .. "}\n"
end

support.PASS = support.line '"expect": {"answer": 4}'
support.FAIL = support.line '"expect": {"answer": 5}'

-- Gives a function that runs a batch in the folder, checks the exit status and the last line, and
-- gives the report and the notes.
function support.runner(here)
  return function(status, summary, arguments, input)
    local out, err = here:fails(status, "moongrid batch " .. arguments, input)
    assert(out:match "([^\n]*)\n$" == summary, ("no '%s' ends:\n%s%s"):format(summary, out, err))
    return out, err
  end
end

function support.contains(text, ...)
  for _, part in ipairs { ... } do
    assert(text:find(part, 1, true), ("'%s' is not in:\n%s"):format(part, text))
  end
end

return support
