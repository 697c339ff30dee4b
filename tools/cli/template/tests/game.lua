-- `tandem test .` runs these without a window, each in a new game.
local sim = require "sim"
local Game = sim.Game

td.test("a coin scores, and wakes a ghost that ends the round", function(t)
    t.hold("move", td.vec2(1, 0))
    t.step_until(function() return Game.score > 0 end, 2)
    t.release("move")
    t.near(t.events(sim.Burst)[1].at, td.vec2(3, 0))

    t.step_until(function() return Game.over end)
    t.press("confirm")
    t.step()
    t.equal(Game.over, false)
    t.equal(Game.score, 0)
end)
