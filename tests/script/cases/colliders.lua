-- ticks: 2
-- Values for colliders, outlines, tiles and layers.
local layers = td.layers { "ground", "hero", "enemy", last_exact = 54, ghost = 64 }
local Probe = td.component("Probe", { seen = td.i32(0) })

local function fails(text, fn, ...)
    local arguments = table.pack(...)
    local ok, message = pcall(function() fn(unpack(arguments, 1, arguments.n)) end)
    assert(not ok and message:find(text, 1, true) and message:find("sim.lua:%d+"), message)
end

local function spawn(components)
    components.Transform, components.PhysicsOff = {}, {}
    return td.spawn(components)
end

local function collider_of(value)
    return td.get(spawn { Collider = value }, td.Collider)
end

td.start(function()
    local ice = { friction = 0, restitution = 0.5, offset = td.vec2(1, 2) }
    local box = collider_of(td.collider_box(2, 3, ice))
    assert(box.shape == "box" and box.size == td.vec2(2, 3) and box.friction == 0 and box.density == 1)
    assert(box.offset == td.vec2(1, 2) and ice.shape == nil)
    local capsule = collider_of(td.collider_capsule(0.25, 2, box))
    assert(capsule.shape == "capsule" and capsule.radius == 0.25 and capsule.size.y == 2)
    assert(capsule.restitution == 0.5)
    local least = collider_of(td.collider_circle(0.005))
    assert(collider_of(td.collider_circle(least.radius)).radius == least.radius)
    assert(collider_of(td.collider("chain", { conveyor_speed = 2 })).conveyor_speed == 2)

    fails("td.collider_circle: 'radius' must be a number from 0.005 to 20000, not 0", td.collider_circle, 0)
    fails("'height' must be a number from 0.005 to 20000, not nil", td.collider_box, 1)
    fails("'height' must be a number from 2 to 20000, not 1.5", td.collider_capsule, 1, 1.5)
    fails("'fields' must be a table", td.collider_box, 1, 1, 0.5)
    fails("did you mean 'chain'", td.collider, "chian")
    fails("did you mean 'friction'", collider_of, td.collider_circle(1, { fricton = 0 }))
    fails("Collider.restitution is 2", collider_of, td.collider_circle(1, { restitution = 2 }))
end)

td.start(function()
    local outline = td.outline { { 0, 0 }, { x = 2, y = 0 }, td.vec2(1, 3) }
    local points = td.get(spawn { Outline = outline }, td.Outline).points
    assert(#points == 3 and points[2] == td.vec2(2, 0) and td.outline(points).points[3] == td.vec2(1, 3))
    fails("'points[2].y' must be a finite number", td.outline, { { 0, 0 }, { 1 } })
    fails("'points[1]' must be a vec2 or { x, y }, not 0", td.outline, { 0, 0, 1, 1 })
    fails("it has 1 of the 2 points", td.outline, { { 0, 0 } })

    local picture = td.tiles({ "F7 é", "-\\/", { 1, 9 } }, { ["é"] = td.TILE_SOLID, [9] = td.TILE_ONE_WAY })
    local cells = td.get(spawn { Tiles = picture }, td.Tiles).cells
    assert(#cells == 3 and table.concat(cells[1]) == "1200")
    assert(cells[2][1] == td.TILE_ONE_WAY and cells[2][2] == td.TILE_BOTTOM_LEFT)
    assert(cells[2][3] == td.TILE_BOTTOM_RIGHT and cells[2][4] == td.TILE_EMPTY)
    assert(cells[3][1] == td.TILE_TOP_LEFT and cells[3][2] == td.TILE_TOP_RIGHT and cells[3][4] == 1)
    fails("row 2 has 'x' in column 3", td.tiles, { "###", "##x" })
    fails("row 1 has 7 in column 2", td.tiles, { { 1, 7 } })
    fails("'rows' must be a list of rows", td.tiles, "###")
end)

td.start(function()
    assert(layers.of "ground" == 1 and layers.of("hero", "enemy") == 6 and layers.of() == 0)
    assert(layers.of "last_exact" == 2 ^ 53 and layers.of("last_exact", 1) == "0x0020000000000001")
    assert(layers.of "ghost" == "0x8000000000000000" and layers.except "hero" == "0xfffffffffffffffd")
    assert(layers.without(layers.of("ghost", "hero"), "ghost") == 2)
    fails("there is no layer 'hreo'; did you mean 'hero'", layers.of, "hreo")
    fails("'layer' must be a name or a set of layers, not nil", layers.of, "hero", nil)
    fails("'layer' must be a set of layers", layers.has, 1.5, "hero")
    fails("it lists 'a' twice", td.layers, { "a", a = 3 })
    fails("'a' must be a whole number from 1 to 64, not 65", td.layers, { a = 65 })

    local names = {}
    for i = 1, 64 do names[i] = "n" .. i end
    local all = td.layers(names)
    for i, name in ipairs(names) do
        local collider = collider_of { layer = all.of(name), mask = all.except(name) }
        assert(collider.layer == all.of(name) and all.of(collider.layer, collider.mask) == all.except())
        for j, other in ipairs(names) do
            assert(all.has(collider.layer, other) == (i == j) and all.has(collider.mask, other) == (i ~= j))
        end
    end
    names[65] = "more"
    fails("it lists 65 layers; expected at most 64", td.layers, names)
    spawn { Probe = {}, Collider = { layer = layers.of "ghost" } }
end)

td.system("refilter", { each = { td.write(td.Collider), td.write(Probe) } }, function(_, collider, probe)
    assert(layers.has(collider.layer, "ghost") and layers.has(collider.mask, "hero") == (probe.seen == 0))
    collider.mask, probe.seen = layers.without(collider.mask, "hero"), probe.seen + 1
end)
