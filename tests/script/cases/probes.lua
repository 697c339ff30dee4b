-- ticks: 4
-- Physics queries among a row of boxes 4 apart, whose answers follow from arithmetic.
local layers = td.layers { "wall", "glass" }
local Enemy = td.component("Enemy", {})
local Eye = td.component("Eye", { place = td.i32(0), seen = td.entity(), count = td.i32(0) })
local GLASS = { mask = layers.of("glass") }
local COUNT = 60

td.start(function()
    for i = 1, COUNT do
        local layer = layers.of(i % 2 == 0 and "glass" or "wall")
        local e = td.spawn { Transform = { position = td.vec2(4 * i, 0) },
            Collider = td.collider_box(2, 2, { layer = layer }), Eye = { place = i } }
        if i % 5 == 0 then td.add(e, Enemy) end
        assert(td.cast_ray(td.vec2(4 * i, 9), td.vec2(4 * i, 0)) == e)
    end
end)

local function count(...)
    local n = 0
    for _ in ... do n = n + 1 end
    return n
end

td.system("look", { each = { td.write(Eye), td.Transform }, reads = { td.Collider } },
function(e, eye, transform)
    local at, far, ahead = transform.position, td.vec2(1024, 0), COUNT - eye.place
    local collider, body, point, normal, distance = td.cast_ray(at, far)
    assert((collider == nil) == (ahead == 0))
    if collider then
        assert(body == collider and normal == td.vec2(-1, 0) and point:distance(at + td.vec2(3, 0)) < 1e-4)
        assert(math.abs(distance - 3) < 1e-4 and td.closest(at + td.vec2(2.5, 0), math.huge) == collider)
        assert(math.abs(select(5, td.cast_shape(at, far, 0.5, nil, e)) - 2.5) < 1e-4)
        assert(math.abs(select(5, td.cast_shape(at, far, td.vec2(2, 1), nil, e)) - 2) < 1e-4)
        local turned = { size = td.vec2(0, 2), radius = 0.25, angle = math.pi / 2 }
        assert(math.abs(select(5, td.cast_shape(at, far, turned, nil, e)) - 1.75) < 1e-4)
        local arrow = { points = { td.vec2(0, -1), td.vec2(0, 1), td.vec2(1.5, 0) } }
        assert(math.abs(select(5, td.cast_shape(at, far, arrow, nil, e)) - 1.5) < 1e-4)
    end
    eye.seen, eye.count = collider, 0
    for _, _, _, _, travelled in td.cast_ray_all(at, far) do
        eye.count = eye.count + 1
        assert(math.abs(travelled - (4 * eye.count - 1)) < 1e-3)
    end
    assert(eye.count == ahead and count(td.cast_shape_all(at, far, 1, nil, e)) == ahead)
    assert(count(td.cast_ray_all(at, far, GLASS)) == math.ceil(ahead / 2))
    assert(count(td.cast_ray_all(at, far, Enemy)) == math.ceil(ahead / 5))
    assert(count(td.cast_ray_all(at, far, { mask = GLASS.mask, component = Enemy })) == math.ceil(ahead / 10))
    assert(count(td.overlap(at)) == 1 and count(td.overlap(at, 1000, nil, e)) == COUNT - 1)
    assert(td.closest(at, 2.5, nil, e) == nil and select(5, td.closest(at, 0)) == -1)
end)

--- Despawns a chain of colliders that are near each other, and counts them.
local function explode(e)
    local at, total = td.get(e, td.Transform).position, 1
    td.despawn(e)
    for other in td.overlap(at, 2.25, { sensors = true }) do
        total = total + explode(other)
    end
    return total
end

td.system("alone", function()
    local last
    for i = 1, 30 do
        last = td.spawn { Transform = { position = td.vec2(i, 50) }, Collider = {}, Sensor = {} }
    end
    assert(count(td.overlap(td.vec2(30, 50))) == 0)
    local collider = td.get(last, td.Collider)
    for radius = 1, 3 do
        collider.radius = radius
        assert(select(5, td.closest(td.vec2(40, 50), 10, { sensors = true })) == 10 - radius)
    end
    assert(explode(last) == 30)
end)
