-- What is seen. This runs for every frame, can read the world but not change it, and may keep variables.
local sim = require "sim"
local Game = sim.Game

local ripples = {}

td.on(sim.Burst, function(burst)
    table.insert(ripples, { at = burst.at, colour = burst.colour, age = 0 })
end)

-- Beneath the entities.
td.background(function()
    td.clear("#0b0d21")
    td.box(td.vec2(0, 0), td.vec2(15.6, 8.6), "#141838", { corner = 0.4 })
    for x = -7, 7 do
        for y = -3, 3 do td.circle(td.vec2(x, y), 0.03, "#323a78") end
    end
end)

-- Over them, like love.draw. Shapes are in metres, and text is in pixels from the top left.
td.draw(function(dt)
    for i = #ripples, 1, -1 do
        local ripple = ripples[i]
        ripple.age = ripple.age + dt * 2
        if ripple.age < 1 then
            td.ring(ripple.at, 0.3 + ripple.age * 1.5, 0.2 * (1 - ripple.age), ripple.colour)
        else
            table.remove(ripples, i)
        end
    end

    local screen = td.screen_size()
    td.text("Coins " .. Game.score, 40, 28, { size = 40, bold = true, colour = "gold" })
    td.text("Best " .. Game.best, screen.x - 40, 34, { align = "right", colour = "#8b93d6" })
    if Game.over then
        td.text("Caught!", screen.x / 2, screen.y / 2 - 110, { size = 96, bold = true, align = "centre" })
        td.text("Press Space to try again", screen.x / 2, screen.y / 2, { align = "centre" })
    elseif Game.best == 0 then
        td.text("Move with the arrow keys", screen.x / 2, screen.y - 80, { align = "centre" })
    end
end)
