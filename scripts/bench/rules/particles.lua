-- Rebuilds a list of small tables in vars at every step.
local moongrid = require "moongrid"

return moongrid.rule {
  params = { count = 3000 },
  setup = function(_, sim)
    sim.vars.particles = {}
    for i = 1, sim.params.count do
      sim.vars.particles[i] = { place = i, speed = i % 7 + 1 }
    end
  end,
  step = function(_, sim)
    local moved = {}
    for i, particle in ipairs(sim.vars.particles) do
      moved[i] = { place = particle.place + particle.speed, speed = particle.speed }
    end
    sim.vars.particles = moved
  end,
  answer = function(_, sim) return sim.vars.particles[sim.params.count].place end,
}
