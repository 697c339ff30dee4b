-- Vectors and references as keys of plain tables.
local vec2 = td.vec2
local Cell = td.record("Cell", { n = 0, inner = { m = 0 } })
local Unit = td.component("Unit", { hp = 0, stats = { speed = 1 }, bag = td.list_of(Cell) })
local Extra = td.component("Extra", { n = 0 })
local G = td.state {
    list = td.list_of(Cell), grid = td.grid_of(Cell, 6, 6), map = td.map_of(td.i32, Cell), one = Cell,
    loose = td.any(), at = vec2(1, 1), sum = 0,
}

local WALLS = { [vec2(1, 1)] = "wall", [vec2(0, 2)] = "door", [G] = "state", [Unit] = "type" }

local function keys_of(t)
    local texts = {}
    for key in pairs(t) do
        texts[#texts + 1] = tostring(key)
    end
    return table.concat(texts, " ")
end

td.start(function()
    for i = 1, 300 do
        td.spawn { Unit = { hp = i, bag = { { n = i } } } }
    end
end)

td.system("vectors", function()
    local zero = 0
    assert(WALLS[G.at] == "wall" and WALLS[vec2(-zero, 2)] == "door" and WALLS[vec2(2, 0)] == nil)
    assert(WALLS[td.vec3(1, 1, 0)] == nil and WALLS[G] == "state" and WALLS[Unit] == "type")
    assert(rawget(WALLS, vec2(1, 1)) == "wall" and WALLS[vec2(0 / zero, 1)] == nil)
    assert(not pcall(function() ({})[vec2(0 / zero, 1)] = true end))

    local thirds = { [vec2(1 / 3, 0)] = true }
    G.at = vec2(1 / 3, 0)
    assert(thirds[G.at] and next(thirds) == G.at)
    G.at = vec2(1, 1)

    local counts = {}
    for i = 0, 19999 do
        local at = vec2(i % 50, math.floor(i / 50) % 40)
        counts[at] = (counts[at] or 0) + 1
    end
    local total = 0
    for at, count in pairs(counts) do
        assert(count == 10 and at == vec2(math.floor(total / 40), total % 40))
        total = total + 1
    end
    assert(total == 2000)

    local t = { [vec2(10, 0)] = 1, [vec2(-1, 5)] = 2, [vec2(2, 0.5)] = 3, [vec2(-3, 0)] = 4, a = 5 }
    rawset(t, vec2(2, -7), 6)
    t[vec2(10, 0)] = nil
    assert(keys_of(t) == "a <-3, 0> <-1, 5> <2, -7> <2, 0.5>")
    assert(next(t, vec2(-1, 5)) == vec2(2, -7))

    local places, here = { [vec2(1, 2)] = vec2(0, 0) }, vec2(1, 2)
    places[here].x = 4
    assert(places[vec2(1, 2)] == vec2(4, 0))
    local guarded = setmetatable({ [here] = 1 }, { __newindex = WALLS })
    guarded[here] = 2
    assert(guarded[vec2(1, 2)] == 2)
    assert(({ [td.mat3_identity()] = true })[td.mat3_identity()])
end)

td.system("references", function()
    G.list, G.map, G.loose = {}, {}, { a = {}, b = {} }
    local seen = { [G.one] = "one", [G.one.inner] = "inner", [G.list] = "list", [G.loose.a] = "a" }
    for i = 1, 200 do
        G.list[i], G.map[i] = { n = i }, { n = -i }
        assert(seen[G.list[i]] == nil and seen[G.map[i]] == nil)
        seen[G.list[i]], seen[G.map[i]] = i, -i
        assert(seen[G.list[math.ceil(i / 2)]] == math.ceil(i / 2))
    end
    for i = 1, 200 do
        assert(seen[G.list[i]] == i and seen[G.map[i]] == -i and seen[G.list[i].inner] == nil)
    end
    assert(seen[G.one] == "one" and seen[G.one.inner] == "inner" and seen[G.list] == "list")
    assert(seen[G.loose.a] == "a" and seen[G.loose.b] == nil and seen[G.loose] == nil)

    -- What takes the place of a value is another key.
    local old, last = G.list[5], G.list[200]
    G.list[5], G.list[200] = { n = 5 }, nil
    G.list[200] = { n = 200 }
    assert(seen[G.list[5]] == nil and seen[G.list[200]] == nil)
    assert(select(2, pcall(function() return seen[old] end)):find("overwritten, so it cannot be a key"))
    assert(select(2, pcall(function() return seen[last] end)):find("has moved or gone"))

    local visited, order = {}, {}
    local function fill(x, y)
        local cell = G.grid[y] and G.grid[y][x]
        if cell and not visited[cell] then
            visited[cell], order[#order + 1] = true, cell
            fill(x + 1, y)
            fill(x, y + 1)
            fill(x - 1, y)
            fill(x, y - 1)
        end
    end
    fill(3, 3)
    local count = 0
    for cell in pairs(visited) do
        count = count + 1
        assert(cell == order[count])
        cell.n, visited[cell] = cell.n + count, nil
    end
    assert(count == 36 and next(visited) == nil and G.grid[3][4].n == 2 * G.grid[3][3].n)
end)

td.system("entities that move", function()
    local seen, spawned = {}, {}
    for i = 1, 100 do
        spawned[i] = td.spawn { Unit = { bag = { {} } } }
        local unit = td.get(spawned[i], Unit)
        seen[unit], seen[unit.stats], seen[unit.bag[1]] = i, -i, i + 0.5
    end
    for i = 1, 100, 3 do
        td.add(spawned[i], Extra)
    end
    for i, entity in ipairs(spawned) do
        local unit = td.get(entity, Unit)
        assert(seen[unit] == i and seen[unit.stats] == -i and seen[unit.bag[1]] == i + 0.5)
        td.despawn(entity)
    end
end)

td.system("rows", { each = { td.write(Unit) } }, function(_, unit)
    local seen = { [unit.bag[1]] = 1, [unit] = 2, [unit.stats] = 3 }
    for _ = 1, 5 do
        table.insert(unit.bag, {})
    end
    assert(seen[unit] == 2 and seen[unit.stats] == 3 and seen[unit.bag[1]] == 1 and not seen[unit.bag[2]])
    local count = 0
    for _, number in pairs(seen) do
        count = count + 1
        assert(number == count)
    end
end)

td.system("rows and td.get", { each = { Unit }, reads = { Unit } }, function(entity, unit)
    assert(({ [unit] = true })[td.get(entity, Unit)])
    assert(({ [td.get(entity, Unit).stats] = true })[unit.stats])
end)

td.system("written rows and td.get", { each = { td.write(Unit) } }, function(entity, unit)
    assert(({ [unit] = true })[td.get(entity, Unit)])
end)

-- `==` is the reference: after any changes, two references are one key exactly if they are equal.
td.system("random changes", function()
    local random, entities, held, seen, hits = math.random, {}, {}, {}, 0
    G.list, G.map = { {} }, {}
    local function any_unit()
        return td.get(entities[random(#entities)], Unit)
    end
    local function spawn()
        entities[#entities + 1] = td.spawn { Unit = { bag = { {}, {} } } }
    end
    local changes = {
        spawn,
        function()
            local entity = entities[random(#entities)]
            td.remove(entity, Unit)
            td.add(entity, Unit, { bag = { {} } })
        end,
        function() table.insert(G.list, {}) end,
        function() table.insert(G.list, random(#G.list), {}) end,
        function() G.list[random(#G.list)] = {} end,
        function() G.list[random(#G.list)].inner = {} end,
        function() G.map[random(40)] = random(3) > 1 and {} or nil end,
        function() G.one = {} end,
        function() table.insert(any_unit().bag, {}) end,
        function() any_unit().bag = { {} } end,
        function() any_unit().stats = {} end,
        function() td.add(entities[random(#entities)], Extra) end,
        function() spawn() td.despawn(table.remove(entities, random(#entities))) end,
    }
    local sources = {
        function() return G.list[random(#G.list)] end,
        function() return G.list[random(#G.list)].inner end,
        function() return G.map[random(40)] or G.one end,
        function() return G.one.inner end,
        function() return any_unit().bag[1] end,
        function() return any_unit().bag end,
        function() return any_unit().stats end,
        any_unit,
    }
    spawn()
    for _ = 1, 300 do
        changes[random(#changes)]()
        local ref = random(3) == 1 and held[random(#held + 1)] or sources[random(#sources)]()
        if pcall(rawget, seen, ref) then
            local expected
            for i = #held, 1, -1 do
                expected = held[i] == ref and i or expected
            end
            assert(seen[ref] == expected)
            held[#held + 1], hits = ref, hits + (expected and 1 or 0)
            seen[ref] = expected or #held
        end
    end
    assert(hits > 20)
    for _, entity in ipairs(entities) do
        td.despawn(entity)
    end
end)
