-- The game in before/, two data versions and many renames later.
local Item = td.defs("Item", { potion = { price = 1 }, rope = { price = 2 } })
local Mood = td.enum("Mood", { "angry", "calm" })
local Health = td.component("Health", { hp = 50, mood = Mood("calm"), armour = { layers = 0 },
    bag = td.set_of(td.ref(Item)), name = "" }, { track_changes = true })
local Shield = td.component("Shield", { strength = 0 })
local Wallet = td.component("Wallet", { pence = 0, home = td.vec2(), corner = 0 })
local Damage = td.message("Damage", { amount = 0 })
local G = td.state { score = "", alpha = 0, notes = td.any(), hero = td.entity(), heard = 0, steps = 0,
    roll = 0 }
local Progress = td.singleton("Progress", { levels = td.map_of("", false) }, { persistent = true })

local Walk = td.script("Stroll", { far = 0 }, function(_, walk)
    walk.far = 1
    td.wait(0.5)
    G.steps = G.steps + walk.far
end)
local Guard = td.script("Guard", {}, function()
    td.call(Walk)
    G.steps = G.steps + 10
end)

td.on(Damage, function(damage)
    G.heard = G.heard + damage.amount
end)

td.renamed(Item, { potion = "flask" })
td.renamed(Mood, { angry = { "cross", "livid" } })
td.renamed(Health, { "Vitality", "Life", hp = "points", armour = "gear", ["armour.layers"] = "plates" })
td.renamed(Damage, { "Hurt", amount = "by" })
td.renamed(G, { "S", alpha = "fade" })
td.renamed(Progress, "Unlocks")
td.renamed(Walk, "Walk")
td.renamed(Guard, "Patrol")

td.migration(3, function(old)
    for e, health in old.each(Health) do
        td.add(e, Shield, { strength = health.hp / 5 + health.armour.layers })
    end
    G.roll = math.random(1e6)
end)

td.migration(2, function(old)
    for e, life in old.each("Life") do
        td.get(e, Health).hp = life.points * 100
    end
    for e, purse in old.each("Purse") do
        td.add(e, Wallet, { pence = purse.coins.gold * 100 + purse.coins.copper, home = purse.home,
            corner = purse.cells[2][1] })
    end
    local state = old.singleton("sim.S")
    if state then
        assert(state.score >= 0, "a negative score")
        assert(state.notes.prize == Item.potion and old.get(state.hero, "Life").name == "Ada")
    end
end)

return { G = G, Item = Item }
