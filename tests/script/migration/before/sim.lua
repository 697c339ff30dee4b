-- A game with some of every kind of state. after/tests/v1.save is its state after 10 ticks.
local Item = td.defs("Item", { flask = { price = 1 }, rope = { price = 2 } })
local Mood = td.enum("Mood", { "calm", "cross", "livid" })
local Life = td.component("Life", { points = 0.5, mood = Mood, gear = { plates = td.i32(2) },
    bag = td.list_of(td.ref(Item)), name = td.string_id() }, { track_changes = true })
local Purse = td.component("Purse", { coins = td.map_of("", td.i32), home = td.vec2(),
    cells = td.grid_of(0) })
local Hurt = td.message("Hurt", { by = 0 })
local S = td.state { score = 0, fade = 0, notes = td.any(), hero = td.entity(), heard = 0, steps = 0 }
local Unlocks = td.singleton("Unlocks", { levels = td.set_of("") }, { persistent = true })

local Walk = td.script("Walk", { far = 0 }, function(_, walk)
    walk.far = 1
    td.wait(0.5)
    S.steps = S.steps + walk.far
end)
local Patrol = td.script("Patrol", {}, function()
    td.call(Walk)
    S.steps = S.steps + 10
end)

td.on(Hurt, function(hurt)
    S.heard = S.heard + hurt.by
end)

td.start(function()
    S.hero = td.spawn { Transform = {}, Patrol = {},
        Life = { points = 0.25, mood = "livid", gear = { plates = 4 }, bag = { Item.flask }, name = "Ada" },
        Purse = { coins = { gold = 3, copper = 40 }, home = td.vec2(1, 2), cells = { { 1, 2 }, { 3, 4 } } } }
    td.set_parent(td.spawn { Transform = {}, Life = { mood = "cross" } }, S.hero)
    for x = 1, 3 do
        td.spawn { Transform = { position = td.vec2(x, 0) }, Velocity = { linear = td.vec2(-x, 0) },
            Collider = {}, ReportHits = {}, Shape = {} }
    end
    S.score, S.notes, Unlocks.levels.cave = 7, { prize = Item.flask, seen = { 1, 2 } }, true
    td.send_after(0.5, S.hero, Hurt, { by = 5 })
    td.tween(S, { fade = 1 }, 0.5)
end)

return { Life, Purse, Patrol }
