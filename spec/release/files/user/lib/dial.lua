-- A module with state.
local dial = { position = 0 }

function dial.turn(notches)
  dial.position = (dial.position + 1) % notches
  return dial.position
end

return dial
