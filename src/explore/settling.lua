-- Settles a random board for a rule without `settle_first`, so that the first move is not credited
-- with what the board would have done unaided. `moongrid run` would not settle that rule's board,
-- and must be able to repeat the game from its text. So only the board is kept, and the game starts
-- on it afresh: no var or outcome carries over.
local core = require "core"
local errors = require "script.runtime.errors"
local samples = require "testing.samples"

local settling = {}

local MOST_RESTARTS = 100

---@param runner Runner
---@return moongrid.Grid board a copy, in the form that a sample holds
local function encoded_board(runner)
  local definition, board = runner:definition(), runner:sim().board
  if definition.alphabet then
    return definition.alphabet:encode(board, runner:named_layers(), true)
  end
  return board:copy()
end

---Gives a sample on which a new game is at rest, or raises an error that says why there is none.
---A rule may end the game while the board settles, which then goes on in a new game.
---@param runner Runner
---@param sample Sample
---@param seed integer
---@return Sample
local function settle(runner, sample, seed)
  local definition, was_at_rest = runner:definition(), false
  for restart = 0, MOST_RESTARTS do
    samples.start(runner, sample, definition)
    local before = encoded_board(runner)
    if restart > 0 and before ~= sample.board then errors.fail "'setup' changes a settled board" end
    runner:reseed(core.derive_seed(seed, restart))
    runner:settle_first()
    local after = encoded_board(runner)
    if after == before then return sample end
    if was_at_rest then errors.fail "'step' changes a settled board again in each new game" end
    if not sample.board then errors.fail "'generate' gives text, not a board" end
    if not definition.alphabet then core.check_encodable(after, definition.chars) end
    sample, was_at_rest = { board = after }, not runner:sim().stopped
  end
  return errors.fail "the game keeps ending before the board settles" --[[@as Sample]]
end

---Leaves the runner in no useful state. A board that cannot be settled is no error, since a rule's
---steps may rely on a move having been made.
---@param runner Runner has the seed of the game to come
---@param sample Sample
---@param seed integer for the random draws of the settling
---@return Sample settled or else the one given
---@return string? cause why it could not be settled
function settling.settle(runner, sample, seed)
  local ok, result = errors.try(errors.quietly, settle, runner, sample, seed)
  if ok then return result end
  if errors.is_fatal(result.kind) then errors.raise(result) end
  return sample, result.message
end

return settling
