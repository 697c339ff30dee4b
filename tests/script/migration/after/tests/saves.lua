local game = require "sim"
local G, Item = game.G, game.Item
local Health, Shield, Wallet = td.type_find "Health", td.type_find "Shield", td.type_find "Wallet"

td.test("renamed and retyped values arrive", function(t)
    t.load_file "tests/v1.save"
    local health = td.get(G.hero, Health)
    t.equal({ health.mood, health.armour.layers, health.name, G.score }, { "angry", 4, "Ada", "7" })
    t.equal(health.bag[Item.potion], true)
    t.equal(G.notes.prize == Item.potion, true)
    t.equal(td.type_find("Progress").levels, { cave = true })
end)

td.test("each migration sees what the one before has made", function(t)
    t.load_file "tests/v1.save"
    t.equal(td.get(G.hero, Health).hp, 25)
    t.equal(td.get(G.hero, Shield).strength, 25 / 5 + 4)
    t.equal(td.get(G.hero, Wallet), { pence = 340, home = td.vec2(1, 2), corner = 3 })
end)

td.test("timers, tweens and scripts go on under their new names", function(t)
    t.load_file "tests/v1.save"
    t.step(15)
    t.equal({ G.heard, G.steps }, { 0, 0 })
    t.step(8)
    t.equal({ G.heard, G.alpha, G.steps }, { 5, 1, 11 })
end)

td.test("a save of today is not migrated again", function(t)
    t.load_file "tests/v1.save"
    local hash, bytes = t.hash(), t.save()
    t.step(3)
    t.load(bytes)
    t.equal(t.hash(), hash)
    t.load_file "tests/v1.save"
    t.equal(t.hash(), hash)
    t.equal(t.save_file "tests/v1.save", false)
end)

td.test("bad files change nothing", function(t)
    local hash = t.hash()
    for part, bad in pairs {
        ["cut short"] = function() t.load(string.sub(t.save(), 1, 100)) end,
        ["the file is"] = function() t.load_file "sim.lua" end,
        ["within the game's folder"] = function() t.load_file "../before/sim.lua" end,
    } do
        local _, message = pcall(bad)
        assert(string.find(message, part, 1, true), message)
    end
    t.equal(t.hash(), hash)
end)
