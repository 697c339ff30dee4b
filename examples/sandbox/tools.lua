-- What the pointer does in every scene. Each tool is as strong as the scene is large.
local build, palette, state = require "build", require "palette", require "state"
local vec2, Sandbox, layers = td.vec2, state.Sandbox, state.layers

local function is_dynamic(body)
    return not td.has(body, td.Kinematic) and not td.has(body, td.Mover)
end

--- A mouse joint pulls a point of the body towards `anchor_a`, with a force that suits the scene.
local function grab(pointer)
    local reach = Sandbox.size.x / 80
    for _, body, point, _, gap in td.overlap(pointer, reach, td.Velocity) do
        if is_dynamic(body) then
            local force = 50 * Sandbox.size.x * math.max(td.body_mass(body).mass, 0.5)
            Sandbox.hand = td.spawn { Joint = td.joint_at({ kind = "mouse", b = body, hertz = 6,
                damping_ratio = 0.8, motor_force = force }, gap > -reach and point or pointer) }
            td.set_parent(Sandbox.hand, body) -- so that it ends with the body
            return
        end
    end
end

td.system("drag", function()
    if Sandbox.hand and (td.input.pressed.grab or not td.input.grab) then td.despawn(Sandbox.hand) end
    if td.input.pressed.grab then grab(td.input.pointer) end
    if Sandbox.hand then td.get(Sandbox.hand, td.Joint).anchor_a = td.input.pointer end
end)

--- A bullet never passes through another body, however thin that is.
td.system("shoot", function()
    if not (td.input.pressed.shoot or td.input.shoot and td.tick() % 12 == 0) then return end
    local from = Sandbox.subject and td.get(Sandbox.subject, td.Transform).position or Sandbox.gun
    local velocity = (td.input.pointer - from):normalized() * math.min(2.5 * Sandbox.size.x, 150)
    local shot = build.body(from, td.collider_circle(Sandbox.size.x / 200, { density = 25, restitution = 0.3,
        layer = layers.of "shot", mask = layers.except "player" }), palette.chalk,
        { Velocity = { linear = velocity }, Body = { bullet = true },
            ReportHits = { min_speed = 8 }, Shot = {} })
    td.after(5, shot, state.Expire)
end)

td.system("blast", function()
    if not td.input.pressed.blast then return end
    local centre, reach = td.input.pointer, Sandbox.size.x / 7
    local pushed = {}
    for _, body, point, _, gap in td.overlap(centre, reach, td.Velocity) do
        if not pushed[body] then -- it may have several colliders
            local speed = 9 * math.sqrt(reach) * math.min(-gap / reach, 1)
            local away = (td.get(body, td.Transform).position - centre):normalized()
            pushed[body] = td.body_push(body, away * speed * td.body_mass(body).mass, point)
        end
    end
    td.emit(state.Burst, { kind = "blast", at = centre, size = reach })
end)

td.system("drop", function()
    if not (td.input.pressed.drop or td.input.drop and td.tick() % 10 == 0) then return end
    local limit = vec2(1e4, 1e4)
    td.after(60, build.trinket(td.input.pointer:max(-limit):min(limit), Sandbox.size.x / 50), state.Expire)
end)

td.on(state.Expire, function(_, e) td.despawn(e) end)
