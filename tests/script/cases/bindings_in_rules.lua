-- The generated bindings that need a world, and streams in rules.
local Marker = td.component("Marker", { drawn = 0 })
local G = td.state {
    parent = td.entity(), child = td.entity(), dice = td.random_stream(3), tint = td.colour(),
}
local constant = td.random_stream(5)

local function members()
    local count = 0
    for _ in pairs(td) do
        count = count + 1
    end
    return count
end
local members_at_load = members()

td.start(function()
    G.parent = td.spawn({ Transform = { position = td.vec2(1, 2), scale = td.vec2(2, 2) } })
    G.child = td.spawn({ Transform = td.transform_at(td.vec2(3, 0)) })
    td.set_parent(G.child, G.parent)
    local ball = td.spawn({ Transform = td.transform_at(td.vec2(9, 9)), Collider = td.collider_circle(2) })
    local wall = td.spawn({ Transform = {}, Collider = td.collider_box(3, 4) })
    assert(td.get(ball, td.Collider).radius == 2 and td.get(ball, td.Collider).density == 1)
    assert(td.get(wall, td.Collider).shape == "box" and td.get(wall, td.Collider).size == td.vec2(3, 4))
    for _ = 1, 300 do
        td.spawn({ Marker = {} })
    end
end)

td.system("world", function()
    assert(td.entity_count() == 304 and td.tick_rate() == 60 and td.substep() == 0)
    local placed = td.world_transform(G.child)
    assert(placed.position == td.vec2(7, 2) and placed.scale == td.vec2(2, 2) and placed.angle == 0)
    assert(td.world_transform(nil) == nil and td.world_transform3(G.child) == nil)
    td.teleport(G.parent)
    assert(not td.input_down(1, "confirm") and td.input_presses(8, "confirm") == 0)
    assert(td.input_axis(1, "move") == td.vec2() and not td.player_present(8))

    -- Half speed from the second tick on.
    assert(td.clock_scale() == 0.5 or td.tick() == 1)
    assert(math.abs(td.clock_time() - (td.tick() + 1) / 120) < 1e-6)
    td.clock_set_scale(0.5)
end)

td.system("parts", function()
    local before = G.tint
    G.tint.g = G.tint.g + 0.0625
    assert(G.tint == before + td.colour(0, 0.0625, 0, 0), "setting a part stores a new value")
end)

td.system("stored stream", function()
    local again = td.random_stream(3)
    for _ = 2, td.tick() do
        again:u32()
    end
    assert(G.dice:u32() == again:u32(), "a stream in the world goes on from tick to tick")
end)

td.system("draws", { each = { td.write(Marker) } }, function(e, marker)
    assert(td.random_double() == td.random_for(e):double(), "the draws are those of the entity's stream")
    marker.drawn = td.random_range(0, 1) + constant:fork(e):float() + td.noise1(1, e / 7)
    assert(members() == members_at_load, "what a thread has loaded must not show")
end)
