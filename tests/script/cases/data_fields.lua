-- Every kind of field reads back what was stored.
local Mood = td.enum("Mood", { "calm", "angry" })
local Stats = td.record("Stats", { hp = td.i32(3), speed = td.f32(0.5, { min = 0, max = 1 }) })
local Item = td.defs("Item", { potion = { stack = 9 }, sword = { stack = 1, name = "Sword of Ann" } })

local G = td.state {
    score = 0.1, on = true, title = "a\0\"b", pos = td.vec2(1, 2), tint = td.colour(1, 0, 0),
    small = td.u8(7), wide = td.u64(), signed = td.i64(-5), level = td.i32(nil, { min = 1, max = 9 }),
    mood = Mood, temper = Mood("angry"), stats = Stats, boss = Stats { hp = 50 },
    nested = { depth = 1, inner = { name = "x" } },
    kind = td.string_id("tank"), held = td.ref(Item), worn = Item.sword, who = td.entity(),
    maybe = td.optional_of(td.i32), maybe_not = td.optional_of(false, false),
    maybe_stats = td.optional_of(Stats),
    dice = td.random_stream(7), primes = { 2, 3, 5 }, slots = td.array_of(td.i32(4), 3),
    board = td.grid_of(td.u8(1), 3, 2), seen = td.set_of("", { "b", "a" }),
    bag = td.map_of(td.ref(Item), td.i32), hidden_door = true,
}

local function keys_of(source)
    local keys = {}
    for key in pairs(source) do
        keys[#keys + 1] = tostring(key)
    end
    return table.concat(keys, " ")
end

td.start(function()
    assert(G.score == 0.1 and G.on == true and G.title == "a\0\"b" and G.pos == td.vec2(1, 2))
    assert(G.small == 7 and G.wide == 0 and G.signed == -5 and G.level == 1 and G.hidden_door)
    assert(G.mood == "calm" and G.temper == Mood.angry and #Mood == 2 and Mood[2] == "angry")
    assert(G.stats.hp == 3 and G.boss.hp == 50 and G.boss.speed == 0.5 and G.nested.inner.name == "x")
    assert(G.kind == "tank" and G.kind ~= "tanks" and rawequal(G.kind, td.id("tank")))
    assert(G.held == nil and G.worn == Item.sword and G.who == nil)
    assert(Item.potion.name == "potion" and Item.sword.name == "Sword of Ann")
    assert(G.maybe == nil and G.maybe_not == false and G.maybe_stats == nil)
    assert(table.concat(G.primes, ",") == "2,3,5" and #G.slots == 3 and G.slots[3] == 4 and G.slots[4] == nil)
    assert(#G.board == 2 and #G.board[1] == 3 and G.board[2][3] == 1 and G.board[3] == nil)
    assert(keys_of(G.seen) == "b a" and keys_of(G.stats) == "hp speed" and type(G.stats) == "table")
    local twin = td.random_stream(7)
    assert(G.dice:int(1, 1000) == twin:int(1, 1000) and G.dice:int(1, 1000) == twin:int(1, 1000))
    assert(td.type_name(G) == "sim__G" and td.type_find("Stats") == Stats)
    assert(td.type_name(td.Hit) == "td.Hit")
end)

td.start(function()
    G.score, G.on, G.title, G.small = -0, false, "", 255
    assert(1 / G.score > 0 and G.on == false and G.title == "" and G.small == 255)
    G.pos.x = 5
    G.tint = "white"
    assert(G.pos == td.vec2(5, 2) and G.tint == td.colour(1, 1, 1, 1))
    G.stats.speed = 0.1
    assert(G.stats.speed ~= 0.1 and math.abs(G.stats.speed - 0.1) < 1e-8)
    G.mood, G.kind, G.held, G.worn = "angry", "jeep", "potion", nil
    assert(G.mood == "angry" and G.kind == "jeep" and G.held.stack == 9 and G.worn == nil)

    G.wide, G.signed = 2 ^ 53, -2 ^ 53
    assert(G.wide == 2 ^ 53 and G.signed == -2 ^ 53)
    G.wide, G.signed = 2 ^ 63, "0x8000000000000001"
    assert(G.wide == "0x8000000000000000" and G.signed == "0x8000000000000001")
    G.wide = td.value_init(td.Collider).mask
    assert(G.wide == "0xffffffffffffffff")

    G.maybe, G.maybe_not, G.maybe_stats = 0, nil, { hp = 8 }
    assert(G.maybe == 0 and G.maybe_not == nil and G.maybe_stats.hp == 8 and G.maybe_stats.speed == 0.5)
    G.boss = G.maybe_stats
    G.maybe_stats.hp = 9
    assert(G.boss.hp == 8 and G.boss ~= G.stats and G.boss == G.boss)
    G.boss = { speed = 1 }
    assert(G.boss.hp == 3 and G.boss.speed == 1)

    G.bag[Item.sword] = 1
    G.bag.potion = 2
    assert(keys_of(G.bag) == "Item.sword Item.potion" and G.bag[Item.potion] == 2 and #G.bag == 2)
    td.grid_resize(G.board, 2, 3, 6)
    td.list_resize(G.primes, 4, 7)
    assert(tostring(G.board) == "[[1, 1], [1, 1], [6, 6]]" and tostring(G.primes) == "[2, 3, 5, 7]")

    assert(td.value_format(G.boss) == "{hp: 3, speed: 1}" and td.value_format(Mood, "calm") == "calm")
    assert(td.value_equal(G.boss, td.value_parse(Stats, "{speed: 1}"))
        and not td.value_equal(Stats, {}, G.boss))
    assert(select(2, td.value_parse(Stats, "{sped: 1}")):find("did you mean 'speed'", 1, true))
    assert(td.value_format(td.type_find("string_id"), "tank"):find("^%$%x+$"))

    local copy = td.copy(G)
    assert(td.value_equal(G, copy) == false, "a field that is nil in a table takes its default")
    G.worn, G.maybe_not = Item.potion, true
    G.bag.sword = nil
    G.seen.b = nil
    assert(td.value_equal(G, td.copy(G)))
end)
