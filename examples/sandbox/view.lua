-- How the sandbox looks. The parts are in show/.
local state, palette = require "sim", require "palette"
local bodies, camera, effects = require "show.bodies", require "show.camera", require "show.effects"
local panels, scenery = require "show.panels", require "show.scenery"
local Sandbox = state.Sandbox
local began
local shown = 0 -- the game's time in the last frame, so that sparks slow down and stop with it

td.on_reset(effects.reset)

td.background(function(dt)
    if began ~= Sandbox.began then
        began = Sandbox.began
        camera.reset()
        effects.reset()
    end
    camera.update(dt, panels.heights())
    if panels.shows_physics then return td.clear(palette.night) end
    scenery.behind()
    bodies.draw(effects.flashes)
end)

td.draw(function(dt)
    if panels.shows_physics then td.draw_physics() else scenery.in_front() end
    local now = (td.tick() + td.alpha()) / td.tick_rate()
    effects.draw(td.clamp(now - shown, 0, 1))
    shown = now
    panels.draw(dt)
    if td.key_pressed("escape") then td.quit() end
end)
