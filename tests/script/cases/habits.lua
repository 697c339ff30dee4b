-- Habits from plain Lua, and the forms that docs/lua-data.md gives for those that need a change.
local Enemy = td.component("Enemy", { bounty = 5 })
local G = td.state {
    snake = { { x = 0 } }, hand = td.list_of { rank = 0 }, quests = td.any(), score = 0,
    by_name = td.map_of(td.string, 0), by_number = td.map_of(td.i32, 0), by_cell = td.set_of { x = td.i32() },
}

local function count(...)
    return select("#", ...)
end

local function forward(...)
    local arguments = { ... }
    return unpack(arguments)
end

td.system("holes", function()
    for i = 1, 200 do
        local a, b, c = forward(nil, i, "c")
        assert(a == nil and b == i and c == "c")
        assert(count(forward(1, nil, i, nil)) == 3 and count(forward(nil, nil)) == 0)
        assert(count(forward(1, 2, 3, 4, 5, 6, 7, 8, 9, nil, i)) == 11)
        local list = { 1, nil, i }
        assert(#list == 1 and count(unpack(list)) == 3)
        list[2], list[4] = 2, 4
        assert(count(unpack(list)) == 4)
        list[4], list[3] = nil, nil
        assert(count(unpack(list)) == 2)
    end
end)

td.system("keys of another type", function()
    G.by_name["1"], G.by_number[1], G.by_cell[{ x = 1 }] = 1, 1, true
    assert(G.by_name[1] == nil and G.by_number["1"] == nil and G.by_number[true] == nil and not G.by_cell[1])
    assert(not pcall(function() G.by_name[1] = 1 end))
    assert((G.snake.n or #G.snake) == #G.snake)
end)

local Kind = td.defs("Kind", { orc = { hp = 3 } })
local Body = td.component("Body", { hp = 0, speed = 0, at = td.vec2(0, 0) })
local Base = { speed = 2, fly = print }
Base.__index = Base
local Bat = setmetatable({ hp = 10 }, Base)
Bat.__index = Bat

td.system("objects and templates", function()
    local body = td.get(td.spawn { Body = setmetatable({ hp = 5 }, Bat) }, Body)
    assert(body.hp == 5 and body.speed == 2)

    local orc = td.copy(Kind.orc)
    orc.hp = 1
    assert(Kind.orc.hp == 3 and td.copy({ kind = Kind.orc }).kind == Kind.orc)

    body.at = { x = 1, y = 2 }
    assert(body.at == td.vec2(1, 2))
    assert(td.get(td.spawn { Body = { at = { x = 3, y = 4 } } }, Body).at == td.vec2(3, 4))
    for _, wrong in ipairs { { x = 1 }, { x = 1, y = 2, z = 3 }, { x = 1, y = "2" }, { x = 1, y = 1e99 } } do
        assert(not pcall(function() body.at = wrong end))
    end
end)

td.system("examples", function()
    local head = td.copy(G.snake[1])
    table.insert(G.snake, 1, { x = head.x + 1 })
    assert(head.x == #G.snake - 2)

    G.hand = { { rank = 1 }, { rank = 2 } }
    assert(table.remove(G.hand, 1).rank == 1)

    G.quests.rats = G.quests.rats or {}
    local rats = G.quests.rats
    rats.killed = 1
    assert(G.quests.rats.killed == 1)

    G.score = 0
    td.spawn { Enemy = {} }
    for e, enemy in td.query(Enemy) do
        G.score = G.score + enemy.bounty
        td.despawn(e)
    end
    assert(G.score == 5)
end)
