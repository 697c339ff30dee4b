-- The camera: it fits the scene between the panels, follows the car, and zooms on the wheel.
local scenes, state = require "scenes", require "state"
local vec2, Sandbox = td.vec2, state.Sandbox

local camera = { low = vec2(), high = vec2() } -- the corners of what is in view
local zoom, pan, lead = 1, vec2(), vec2()

function camera.reset()
    zoom, pan, lead = 1, vec2(), vec2()
end

--- What is under the pointer stays there.
local function turn_wheel()
    local before = zoom
    zoom = td.clamp(zoom * 1.2 ^ td.wheel(), 0.5, 16)
    pan = zoom <= 1 and vec2() or pan + (td.to_world(td.pointer()) - td.camera()) * (1 - before / zoom)
end

---@param dt number
---@param top number screen units that a panel covers
---@param bottom number
function camera.update(dt, top, bottom)
    local screen, centre = td.screen_size(), Sandbox.centre
    if td.wheel() ~= 0 then turn_wheel() end
    if scenes[Sandbox.scene].follows and Sandbox.subject then
        lead = (td.get(Sandbox.subject, td.Velocity).linear * vec2(0.3, 0.05)):lerp(lead, 0.2 ^ dt)
        centre = centre + td.pose(Sandbox.subject) + lead
    end
    local room = math.max(screen.y - top - bottom, 16)
    local scale = zoom * math.min(screen.x / Sandbox.size.x, room / Sandbox.size.y)
    centre = centre + pan + vec2(0, (top - bottom) / 2 / scale)
    td.set_camera(centre, screen / scale)
    camera.low, camera.high = centre - screen / scale / 2, centre + screen / scale / 2
end

return camera
