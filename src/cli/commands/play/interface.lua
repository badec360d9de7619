-- The loop of `moongrid play`: it takes each key, acts on the game, and has the result drawn.
local Controls = require "cli.commands.play.controls"
local Cursor = require "cli.commands.play.cursor"
local Display = require "cli.commands.play.display"
local Progress = require "cli.commands.play.progress"
local Prompt = require "cli.commands.play.prompt"
local Watcher = require "cli.commands.play.watcher"
local captions = require "cli.commands.play.captions"
local errors = require "script.runtime.errors"
local hints = require "cli.commands.play.hints"
local limits = require "cli.limits"
local move_text = require "rule.move_text"

---@class Interface
---@field watcher Watcher
---@field display Display
---@field progress Progress
---@field game Game the one on show
---@field controls Controls
---@field cursor Cursor
---@field prompt? Prompt while a move is being typed
---@field page? string[] the list of keys, while it is on show
---@field next_page? string[]
---@field message? { text: string, role: string? } lasts until the next key
---@field load_error? string why the files as they now are cannot be played
---@field is_done? boolean
local Interface = {}
Interface.__index = Interface

local WATCH_SECONDS, PAN_CELLS = 0.1, 4

local PANS = { up = { -1, 0 }, down = { 1, 0 }, left = { 0, -1 }, right = { 0, 1 } }

---@param text string
---@param role? string
function Interface:say(text, role) self.message = { text = text, role = role } end

-- ---- Games ----

---Follows any change to the game on show.
function Interface:update()
  self.controls:learn(self.game.legal or {}, self.game.frame.layers.board)
  self.cursor = Cursor.new(self.controls, self.game, self.cursor and self.cursor.at)
  self.progress:record()
end

---Starts afresh with the present level.
function Interface:show_game()
  local game = self.progress.game
  self.game, self.controls, self.prompt = game, Controls.new(), nil
  self.controls:learn(errors.quietly(Controls.examples, game), game.frame.layers.board)
  self:update()
  self.display:end_cascade()
  if self.controls.arrows or not self.controls:has_cursor() then
    self.display:focus_on_rarest(game.frame)
  else
    self.display:focus_on(game.frame, self.cursor.at)
  end
end

---@param step 1|-1
function Interface:change_level(step)
  local remark = self.progress:change_level(step)
  if self.progress.game ~= self.game then self:show_game() end
  if remark then self:say(remark, "refused") end
end

---@param path string the file that was saved
function Interface:reload(path)
  self:say("reloaded " .. path, "hint")
  local ok, problem = errors.try(self.progress.reload, self.progress)
  self.load_error = not ok and select(2, limits.explain(problem)) or nil
  if ok then return self:show_game() end
  self:say "until that is mended, the game goes on as it was last loaded"
end

---@param move string
---@return boolean was_played
function Interface:play(move)
  local before, turn, refusal = self.game.frame, self.game:play(move)
  if refusal then self:say(refusal, "refused") end
  self:update()
  if not turn then return false end
  if not self.controls:has_cursor() or self.controls.arrows then
    self.display:focus_on_change(before, turn[1])
  end
  self.display:start_cascade(turn, self.game.frame)
  return true
end

-- ---- Typing a move ----

---@return string[]
function Interface:legal_texts()
  local texts = {}
  for i, move in ipairs(self.game.legal or {}) do
    texts[i] = move_text.format(move, errors.fail)
  end
  return texts
end

---@param text string any number of moves, as for --moves
function Interface:play_typed(text)
  local is_one_move = self.prompt:offers(text)
  self.prompt = nil
  for _, move in ipairs(is_one_move and { text } or move_text.list(text, errors.fail)) do
    if not self:play(move_text.format(move, errors.fail)) then return end
  end
end

---@param key Key
function Interface:press_in_prompt(key)
  local prompt = self.prompt --[[@as Prompt]]
  if key.name == "enter" then return self:play_typed(prompt:text()) end
  local clicked = key.name == "click"
    and key.y == self.display.last_line
    and prompt:choice_at(key.x)
  if clicked then return self:play_typed(clicked) end
  if key.name == "escape" or key.name == "click" then
    self.prompt = nil
  else
    prompt:press(key.name)
  end
end

---A character that is a whole move plays it, unless it also begins a longer number.
---@param char string
function Interface:press_character(char)
  local controls, is_digit = self.controls, char:find "^%d$"
  local function is_whole(words) return words[char] and not (is_digit and words[char .. "0"]) end
  if is_whole(controls.cell_words) then return self:play(controls:move_at(self.cursor.at, char)) end
  if is_whole(controls.words) then return self:play(char) end
  if not is_digit then
    return self:say(("%s is not a key: ? lists them, and : types a move"):format(char))
  end
  self.prompt = Prompt.new(self:legal_texts(), char)
end

-- ---- The arrows and the cursor ----

---@param arrow Arrow
---@param is_shifted boolean
function Interface:press_arrow(arrow, is_shifted)
  local controls = self.controls
  if controls.arrows and not is_shifted and not self.cursor.selected then
    return self:play(controls.arrows[arrow])
  end
  if not controls:has_cursor() or is_shifted and not controls.arrows then return self:pan(arrow) end
  local move = self.cursor:step(arrow)
  self.display:focus_on(self.game.frame, self.cursor.at)
  if move then self:play(move) end
end

---@param arrow Arrow
function Interface:pan(arrow)
  self.display.view:pan(PAN_CELLS * PANS[arrow][1], PAN_CELLS * PANS[arrow][2])
end

---@param is_secondary? boolean
function Interface:choose(is_secondary)
  local moves = self.cursor:choose(is_secondary)
  if moves[2] then
    self.prompt = Prompt.new(moves)
  elseif moves[1] then
    self:play(moves[1])
  end
end

---@param key Key
function Interface:use_mouse(key)
  local cell = self.controls:has_cursor() and self.display:cell_at(self.game.frame, key)
  if not cell then return end
  if key.name == "release" then
    local move = self.cursor:drop(cell)
    return move and self:play(move)
  end
  self.cursor:go_to(cell)
  self:choose(key.name == "right click")
end

-- ---- The other keys ----

function Interface:undo()
  local before = self.game.frame
  if not self.game:undo() then return self:say "there is nothing to undo" end
  self:update()
  self.display:focus_on_change(before, self.game.frame)
end

function Interface:restart()
  self.game:restart()
  self:show_game()
end

function Interface:give_hint()
  self:say("looking for a hint; any key stops", "faint")
  self:draw()
  local hint = hints.find(self.game, self.display.screen)
  self.message = hint and { text = hint.text, role = "hint" }
  if not (hint and hint.move and self.controls:has_cursor()) then return end
  self.cursor:point_at(hint.move)
  self.display:focus_on(self.game.frame, self.cursor.at)
end

function Interface:start_typing() self.prompt = Prompt.new(self:legal_texts(), "") end

---@param key Key
function Interface:confirm(key)
  if self.controls:has_cursor() then return self:choose() end
  if key.name == "enter" then self:start_typing() end
end

---@type table<string, fun(self: Interface, key: Key)>
local KEYS = {
  q = function(self) self.is_done = true end,
  u = Interface.undo,
  r = Interface.restart,
  h = Interface.give_hint,
  space = Interface.confirm,
  enter = Interface.confirm,
  n = function(self) self:change_level(1) end,
  p = function(self) self:change_level(-1) end,
  escape = function(self) self.cursor.selected = nil end,
  click = Interface.use_mouse,
  release = Interface.use_mouse,
  ["right click"] = Interface.use_mouse,
  ["wheel up"] = function(self) self:pan "up" end,
  ["wheel down"] = function(self) self:pan "down" end,
  ["?"] = function(self) self.page = captions.key_list(self.controls, self.game.levels.definition) end,
  [":"] = Interface.start_typing,
  tab = function(self) self.prompt = Prompt.new(self:legal_texts()) end,
}

---The rule's own keys come first. It cannot have those for undoing, quitting and the like.
---@param key Key
function Interface:press_in_game(key)
  local name, own = key.name, self.game.levels.definition.keys[key.name]
  local arrow, shifts = name:gsub("^shift%+", "")
  if own then
    local move = move_text.format(own, errors.fail)
    self:play(
      self.controls.cell_words[move] and self.controls:move_at(self.cursor.at, move) or move
    )
  elseif KEYS[name] then
    KEYS[name](self, key)
  elseif PANS[arrow] then
    self:press_arrow(arrow, shifts > 0)
  elseif utf8.len(name) == 1 then
    self:press_character(name)
  end
end

---A key ends any cascade on show, so a fast player is never kept waiting.
---@param key Key
function Interface:press(key)
  if key.name == "closed" then return KEYS.q(self, key) end
  if key.name == "redraw" or key.name == "release" and not self.cursor.selected then return end
  self.message = nil
  self.display:end_cascade()
  if self.page then
    self.page = key.name ~= "escape" and key.name ~= "q" and self.next_page or nil
  elseif self.prompt then
    self:press_in_prompt(key)
  else
    self:press_in_game(key)
  end
end

-- ---- The loop ----

function Interface:draw()
  if self.page then
    self.next_page = self.display:draw_page(self.page)
    return
  end
  local game, messages = self.game, {}
  local function add(text, role) messages[#messages + 1] = text and { text = text, role = role } end
  add(game.view_text)
  add(self.load_error or game.failure or (self.progress.save_error or {}).message, "error")
  add(not self.load_error and captions.waiting(game) or nil)
  table.insert(messages, self.message)
  self.display:draw(game, self.cursor, messages, self.prompt)
end

---Raises any error in the rule or the level, before the screen is taken over.
---@param request PlayRequest
---@param moves string[] to start with
---@return Interface
function Interface.new(request, moves)
  local self = setmetatable({ watcher = Watcher.new() }, Interface)
  errors.redirect(function(line) self:say(line) end)
  self.progress = Progress.new(request, moves)
  return self
end

---@param screen Screen
function Interface:run(screen)
  self.display = Display.new(screen, self.progress.game.levels.request.given.speed)
  self:show_game()
  local is_stale = true
  while not self.is_done do
    if is_stale and not screen:has_key() then self:draw() end
    local key = screen:read_key(math.min(self.display:time_to_change(), WATCH_SECONDS))
    local saved = self.watcher:changed()
    if saved then self:reload(saved) end
    if key then self:press(key) end
    is_stale = self.display:advance() or key ~= nil or saved ~= nil
  end
  if self.progress.save_error then errors.raise(self.progress.save_error) end
end

return Interface
