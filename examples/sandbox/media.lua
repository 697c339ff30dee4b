-- Water and wind: sensors that lift and slow whatever is inside them.
local state = require "state"

--- Its lift fades over the last `fade` metres below `top`, so that things come to float there.
local Medium = td.component("Medium", { lift = 15, drag = 1, top = 0, fade = 1, wet = false })
local Inside = td.component("Inside", { medium = td.entity() })

td.system("enter_medium", { on = td.ContactBegin, each = { Medium }, alone = true },
function(e, contact, medium)
    local velocity = td.get(contact.other, td.Velocity)
    if not velocity or td.has(contact.other, td.Kinematic) then return end
    if medium.wet and velocity.linear.y < -2 then
        td.emit(state.Burst, { kind = "splash", at = td.vec2(contact.point.x, medium.top),
            size = math.min(-velocity.linear.y / 8, 2) })
    end
    td.add(contact.other, Inside, { medium = e })
end)

td.system("leave_medium", { on = td.ContactEnd, each = { td.with(Medium) } }, function(e, contact)
    if contact.other then td.remove(contact.other, Inside) end
end)

td.system("float", { each = { Inside, td.Transform, td.write(td.Velocity) }, reads = { Medium } },
function(e, inside, transform, velocity)
    local medium = td.get(inside.medium, Medium)
    local depth = td.clamp((medium.top - transform.position.y) / medium.fade + 0.5, 0, 1)
    local kept = 1 - medium.drag * depth * td.dt
    velocity.linear = velocity.linear * kept + td.vec2(0, medium.lift * depth * td.dt)
    velocity.angular = velocity.angular * kept
end)

local media = { Medium = Medium, Inside = Inside }

---@param low td.Vec2
---@param high td.Vec2
---@param medium table the fields of a Medium, but for `top`
function media.fill(low, high, medium)
    medium.top = high.y
    td.spawn { Transform = { position = (low + high) / 2 }, td.Sensor, Medium = medium,
        Collider = td.collider_box(high.x - low.x, high.y - low.y) }
end

return media
