-- Each bad store is refused with its own message, in compiled code too, and changes nothing.
-- ticks: 1
local Mood = td.enum("Mood", { "calm", "angry" })
local Item = td.defs("Item", { potion = {}, sword = {} })
local Spell = td.defs("Spell", { fire = {} })
local Stats = td.record("Stats", { hp = td.i32(3), tags = td.list_of("") })

local G = td.singleton("G", {
    i8 = td.i8, u8 = td.u8, i16 = td.i16, u16 = td.u16, i32 = td.i32, u32 = td.u32,
    i64 = td.i64, u64 = td.u64, f32 = td.f32, f64 = 0,
    share = td.f32(0, { min = 0, max = 0.1 }), lives = td.i32(1, { min = 1 }),
    flag = false, name = "", id = td.string_id, who = td.entity, mood = Mood, item = td.ref(Item),
    at = td.vec2, turn = td.quat, tint = td.colour, dice = td.random_stream(1),
    maybe = td.optional_of(td.u8), stats = Stats, inner = { deep = { n = 0 } },
    scores = td.list_of(td.u8(0, { max = 9 }), { 1, 2, 3 }), bytes = td.list_of(td.u8, { 10 }),
    party = td.list_of(Stats), pair = td.array_of(0, 2), board = td.grid_of(td.u8, 2, 2), seen = td.set_of(0),
    stock = td.map_of("", td.i32), places = td.map_of({ x = 0, y = 0 }, ""), loose = td.any { a = {} },
})

local NAN, INF = 0 / 0, math.huge
local CYCLE = {}
CYCLE.again = CYCLE

-- The field, a value that it takes, one that it does not, and the message.
local FIELDS = {
    { "i8", -128, -129, "G.i8 is -129; expected -128 to 127" },
    { "i8", 127, 128, "G.i8 is 128; expected -128 to 127" },
    { "u8", 255, 256, "G.u8 is 256; expected 0 to 255" },
    { "u8", 0, -1, "G.u8 is -1; expected 0 to 255" },
    { "i16", -32768, 32768, "expected -32768 to 32767" },
    { "u16", 65535, 65536, "expected 0 to 65535" },
    { "i32", -2 ^ 31, 2 ^ 31, "expected -2147483648 to 2147483647" },
    { "u32", 2 ^ 32 - 1, 2 ^ 32, "expected 0 to 4294967295" },
    { "i64", -2 ^ 53, 2 ^ 63, "expected -2^63 to 2^63 - 1" },
    { "u64", 2 ^ 53, -1, "G.u64 is -1; expected 0 to 2^64 - 1" },
    { "u64", "0xfedcba9876543210", "0xff", "16 digits after '0x'" },
    { "i32", 2, 2.5, "G.i32 is 2.5; expected a whole number" },
    { "i32", 2, NAN, "G.i32 is nan; expected a whole number" },
    { "i32", 2, "2", "G.i32 is '2'; expected a whole number" },
    { "i32", 2, nil, "G.i32 is nil; expected a whole number" },
    { "f64", 1e308, NAN, "G.f64 is nan; expected a finite number" },
    { "f64", -1e308, -INF, "G.f64 is -inf; expected a finite number" },
    { "f64", 1, true, "G.f64 is true; expected a number" },
    { "f32", (2 - 2 ^ -23) * 2 ^ 127, (2 - 2 ^ -24) * 2 ^ 127, "expected a number that fits an f32" },
    { "share", 13421773 * 2 ^ -27, 0.11, "G.share is 0.11; expected 0 to 0.1" },
    { "lives", 1, 0, "G.lives is 0; expected 1 or more" },
    { "flag", true, 1, "G.flag is 1; expected true or false" },
    { "name", "Ann", 5, "G.name is 5; expected a string" },
    { "id", "tank", 0.5, "expected a string or a string id" },
    { "who", nil, 5, "G.who is 5; expected an entity" },
    { "who", nil, 2 ^ 32 + 0.5, "expected an entity" },
    { "at", td.vec2(2 ^ 127, -2 ^ 127), td.vec2(1, 1e39), "G.at is vec2<1, 1e39>; expected finite parts" },
    { "at", td.vec2(1, 2), td.vec2(1, 1) * NAN, "expected finite parts" },
    { "at", td.vec2(1, 2), td.vec3(1, 2, 3), "expected a vec2" },
    { "turn", td.quat(0, 0, 0, 1), td.vec4(0, 0, 0, 1), "expected a quat" },
    { "tint", td.colour(1, 1, 0, 1), "glod", "G.tint is 'glod'; expected a colour" },
    { "mood", "angry", "angyr", "expected a value of Mood; did you mean 'angry'?" },
    { "mood", "calm", 0, "G.mood is 0; expected a value of Mood" },
    { "item", Item.sword, Spell.fire, "G.item is Spell.fire; expected an entry of Item" },
    { "maybe", nil, false, "G.maybe is false; expected a whole number" },
}

local function refused(message, store)
    local before = td.value_format(G)
    local stored, problem = pcall(store)
    assert(not stored, "no error where this was expected: " .. message)
    assert(problem:find("^sim.lua:%d+: ") and problem:find(message, 1, true), problem)
    assert(td.value_format(G) == before, "a refused store changed something: " .. message)
end

td.system("scalars", function()
    for _, case in ipairs(FIELDS) do
        local name, good, bad, message = case[1], case[2], case[3], case[4]
        G[name] = good
        refused(message, function()
            local values = { good, bad }
            for i = 1, 200 do
                G[name] = values[math.floor(i / 200) + 1]
            end
        end)
        assert(G[name] == good, name)
    end
end)

td.system("records", function()
    refused("G has no field 'shar'; did you mean 'share'?", function() G.shar = 1 end)
    refused("G has no field 'nmae'; did you mean 'name'?", function() return G.nmae end)
    refused("G has no field 1", function() return G[1] end)
    refused("G.inner.deep.n is 'x'; expected a number", function() G.inner.deep.n = "x" end)
    refused("Stats has no field 'tag'; did you mean 'tags'?", function() G.stats = { hp = 9, tag = {} } end)
    refused("Stats.tags[2] is 5; expected a string", function() G.stats = { hp = 9, tags = { "a", 5 } } end)
    refused("G.stats is nil; expected a table of its fields", function() G.stats = nil end)
    local fickle = setmetatable({}, { __index = function() error("a script ran during a store") end })
    refused("G.tint is a table; expected a colour", function() G.tint = fickle end)
    refused("G.dice is 5; expected a random stream", function() G.dice = 5 end)
    refused("a record of Stats cannot be called", function() return G.stats + 1 end)
    refused("Stats is no list", function() table.insert(G.stats, 1) end)
    refused("Stats is a type, and has no 'hp'", function() return Stats.hp end)
    refused("Mood has no value 'clam'; did you mean 'calm'?", function() return Mood.clam end)
    refused("td.get: the type is G; expected a component", function() return td.get(nil, G) end)
    refused("td.get: the entity is 'e'", function() return td.get("e", td.Transform) end)
end)

td.system("sequences", function()
    refused("the index in G.scores is 5; expected 1 to 4", function() G.scores[5] = 1 end)
    refused("the index in G.scores is 0; expected 1 to 4", function() G.scores[0] = 1 end)
    refused("the index in G.scores is 1.5", function() G.scores[1.5] = 1 end)
    refused("the index in G.scores is nan", function() G.scores[NAN] = 1 end)
    refused("the index in G.scores is 'n'", function() G.scores.n = 1 end)
    refused("the index in G.scores is 9", function() table.insert(G.scores, 9, 1) end)
    refused("G.scores is indexed with 'count'", function() return G.scores.count end)
    refused("G.scores[2] is set to nil, which would leave a hole", function() G.scores[2] = nil end)
    refused("G.scores[4] is 10; expected 9 or less", function() G.scores[4] = 10 end)
    refused("G.scores[1] is 10; expected 9 or less", function() G.scores = G.bytes end)
    refused("G.scores[2] is nil", function() G.scores = { 1, nil, 3 } end)
    refused("G.scores is given a table with the key 'n'", function() G.scores = { 1, n = 1 } end)
    refused("expected at most 67108864", function() G.scores = { [2 ^ 40] = 1 } end)
    refused("G.scores[] is 10", function() td.list_resize(G.scores, 9, 10) end)
    refused("Stats.hp is 0.5", function() table.insert(G.party, { hp = 0.5 }) end)
    refused("the index in G.pair is 3; expected 1 to 2; an array has a fixed length",
        function() G.pair[3] = 1 end)
    refused("G.pair is given 1 elements; expected 2", function() G.pair = { 1 } end)
    refused("td.grid_resize() changes the size", function() G.board[3] = { 1, 1 } end)
    refused("td.grid_resize() changes the size", function() G.board[1][3] = 1 end)
    refused("G.board[2] is given 3 elements; expected 2", function() G.board = { { 1, 1 }, { 1, 1, 1 } } end)
    refused("G.board[1] is given 1 elements; expected 2", function() G.board[1] = { 1 } end)
    refused("td.grid_resize: 'height'", function() td.grid_resize(G.board, 2 ^ 20, 2 ^ 20) end)
    refused("td.grid_resize: the grid is a list", function() td.grid_resize(G.scores, 1, 1) end)
    for _, index in ipairs { 0, -1, 1.5, 4, 2 ^ 32 + 1, INF, -INF, NAN } do
        assert(G.scores[index] == nil and G.board[index] == nil and G.board[1][index] == nil)
        assert(td.get(index, td.Transform) == nil and G.seen[index] == nil)
    end
end)

td.system("maps", function()
    refused("G.seen[1] is 1; expected true or nil", function() G.seen[1] = 1 end)
    refused("a key of G.seen is 0.5; expected a whole number", function() G.seen[0.5] = true end)
    refused("a key of G.stock is nil", function() G.stock[nil] = 1 end)
    refused("a key of G.stock is 1; expected a string", function() G.stock[1] = 1 end)
    refused("G.stock['rope'] is 0.5", function() G.stock.rope = 0.5 end)
    refused("G.stock['b'] is true", function() G.stock = { a = 1, b = true } end)
    refused("has no field 'z'", function() G.places[{ x = 1, z = 1 }] = "home" end)
    refused("next() cannot go on from 'rope'", function() return next(G.stock, "rope") end)
    G.places[{ x = 1, y = 2 }] = "home"
    assert(G.places[{ x = 1, y = 2 }] == "home" and G.places[{ x = 2, y = 1 }] == nil
        and next(G.places).y == 2)
end)

td.system("any", function()
    refused("G.loose is given a table that holds itself", function() G.loose.a.b = CYCLE end)
    refused("G.loose is given a function", function() G.loose = { 1, { print } } end)
    refused("G.loose is given nan", function() table.insert(G.loose.a, NAN) end)
    refused("G.loose is given a table as a key", function() G.loose[{}] = 1 end)
    refused("with a metatable", function() G.loose.a = setmetatable({}, {}) end)
    G.loose = td.value_parse(G.loose, '{text: "{1,vec2(1,2),\\"a\\"=@\\"Item.sword\\"}"}')
    assert(G.loose[2] == td.vec2(1, 2) and G.loose.a == Item.sword)
    for _, text in ipairs { "{1,", "vec2(1)", "1e999", "{{}=1}", '\\"a', "truth", "1 1", ("{"):rep(999) } do
        refused("no value of a td.any()", function() td.value_parse(G.loose, '{text: "' .. text .. '"}') end)
    end
end)
