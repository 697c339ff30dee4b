-- ticks: 400
-- A dialogue tree, played as a cut-scene while the game is paused. The player picks 1, 2, 2 and then 3.
local Pick = td.message("Pick", { option = td.i32(1) })
local G = td.state { scene = td.entity(), said = td.list_of(""), picks = td.list_of(0, { 1, 2, 2, 3 }),
    gold = 12, ropes = 0, ended = 0 }

local TREE = {
    greet = { lines = { "Welcome, traveller.", "Cold night." }, next = "menu" },
    menu = { lines = { "What will it be?" }, options = { "rumour", "rope", "leave" } },
    rumour = { lines = { "An ogre holds the bridge.", "It likes a deal." }, next = "menu" },
    rope = { price = 10, lines = { "Sold." }, next = "menu" },
    poor = { lines = { "Not enough gold." }, next = "menu" },
    leave = { lines = { "Farewell." } },
}

local Say = td.script("Say", { node = "" }, function(_, s)
    for _, line in ipairs(TREE[s.node].lines) do
        td.wait(0.25)
        table.insert(G.said, line)
    end
end)

local Choose = td.script("Choose", { count = 0 }, function(_, s)
    while true do
        local pick = td.receive(Pick)
        if pick.option <= s.count then
            return pick.option
        end
    end
end)

local Talk = td.script("Talk", { node = "greet" }, { real_clock = true }, function(_, s)
    td.clock_set_scale(0)
    while s.node ~= "" do
        local price = TREE[s.node].price
        if price and G.gold < price then
            s.node = "poor"
        elseif price then
            G.gold, G.ropes = G.gold - price, G.ropes + 1
        end
        td.call(Say, { node = s.node })
        if TREE[s.node].options then
            local option = td.call(Choose, { count = #TREE[s.node].options })
            s.node = TREE[s.node].options[option]
        else
            s.node = TREE[s.node].next or ""
        end
    end
    td.clock_set_scale(1)
    G.ended = td.tick()
end)

td.start(function()
    G.scene = td.run(Talk)
end)

-- Answers in the tick after a menu appears, first with an option that it lacks.
td.system("player", { stage = "pre_update", real_clock = true }, function()
    for _, menu in td.query(Choose) do
        td.send(Pick, { option = menu.count + 1 })
        td.send(Pick, { option = table.remove(G.picks, 1) })
    end
end)

td.system("check", function()
    assert(td.tick() == 1 or G.ended > 0, "the game was not paused")
    if td.tick() == 400 then
        assert(table.concat(G.said, " ") == "Welcome, traveller. Cold night. What will it be? "
            .. "An ogre holds the bridge. It likes a deal. What will it be? Sold. What will it be? "
            .. "Not enough gold. What will it be? Farewell.")
        assert(G.ended == 1 + 15 * #G.said + 4)
        assert(G.gold == 2 and G.ropes == 1)
        assert(G.scene == nil and td.entity_count() == 0)
    end
end)
