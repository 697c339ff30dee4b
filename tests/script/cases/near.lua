-- ticks: 6
-- Loops over neighbours, against the distances of a plain query.
local Enemy = td.component("Enemy", {})
local Seeker = td.component("Seeker", { found = td.i32(0), mate = td.entity() })
local G = td.state { checked = 0 }

local function place(e)
    return td.get(e, td.Transform).position
end

local function list(...)
    local found = {}
    for e in td.near(...) do found[#found + 1] = e end
    return found
end

--- On a lattice, so that distances are exact, and tie.
local function brute_force(point, radius, component, except)
    local found = {}
    for e in td.query(td.with(td.Transform), td.with(component)) do
        if e ~= except and place(e):distance(point) <= radius then found[#found + 1] = e end
    end
    table.sort(found, function(a, b)
        local to_a, to_b = place(a):distance(point), place(b):distance(point)
        if to_a ~= to_b then return to_a < to_b end
        return a < b
    end)
    return found
end

td.start(function()
    for i = 1, 150 do
        local e = td.spawn { Transform = { position = td.vec2(math.random(-8, 8), math.random(-8, 8)) } }
        td.add(e, i % 3 == 0 and Seeker or Enemy)
    end
end)

td.system("seek", { each = { td.write(Seeker), td.Transform }, reads = { td.Transform } },
function(e, seeker, transform)
    local radius = ({ 0, 2, 5, math.huge })[td.tick() % 4 + 1]
    local expected = brute_force(transform.position, radius, Enemy)
    assert(table.concat(list(transform.position, radius, Enemy), " ") == table.concat(expected, " "))
    assert(td.nearest(transform.position, radius, Enemy) == expected[1])
    local mates = brute_force(transform.position, radius, Seeker, e)
    assert(table.concat(list(transform.position, radius, Seeker, e), " ") == table.concat(mates, " "))
    seeker.found, seeker.mate = #expected, td.nearest(transform.position, radius, Seeker, e)
    assert(seeker.mate == mates[1])
end)

--- Despawns a chain of touching enemies, and counts them.
local function explode(e)
    local at, count = place(e), 1
    td.despawn(e)
    for other in td.near(at, 1, Enemy) do
        assert(td.alive(other))
        count = count + explode(other)
    end
    return count
end

td.system("alone", function()
    local row = {}
    for i = 1, 100 do
        row[i] = td.spawn { Transform = { position = td.vec2(100 + i % 50, math.floor(i / 51)) }, Enemy = {} }
    end
    local pairs_seen = 0
    for a in td.near(td.vec2(100, 0), 80, Enemy) do
        for b in td.near(place(a), 1, Enemy, a) do
            pairs_seen = pairs_seen + 1
            if b ~= a then break end
        end
    end
    assert(pairs_seen == 100)

    td.get(row[1], td.Transform).position = td.vec2(500, 0)
    assert(td.nearest(td.vec2(499, 0), 2, Enemy) == row[1])
    for e in td.near(td.vec2(500, 0), 420, Enemy) do
        assert(e == row[1])
        for i = 2, 100 do td.remove(row[i], Enemy) end
    end
    for i = 2, 100 do td.add(row[i], Enemy) end
    assert(explode(row[2]) == 99 and explode(row[1]) == 1)
    G.checked = G.checked + 1
    assert(G.checked == td.tick() and td.nearest(td.vec2(300, 0), 250, td.Transform) == nil)
end)
