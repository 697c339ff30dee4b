-- Assets read and are assigned as paths wherever a value can be.
local A, B, TEXT = "assets/a.png", "assets/größe b.png", "assets/note.txt"

local Skin = td.component("Skin", { image = td.asset(A), spare = td.asset() })
local Show = td.message("Show", { image = td.asset() })
local Read = td.message("Read", { text = "", file = td.asset() })
local Reading = td.task("Reading", { file = td.asset() }, Read, function(request, reply)
    reply.text, reply.file = td.asset_bytes(request.file), request.file
end)
local Blue = td.prefab("Blue", { Skin = { image = B } })
local G = td.state {
    one = td.asset(), maybe = td.optional_of(td.asset), list = td.list_of(td.asset, { B, A }),
    slots = td.array_of(td.asset(), 2), grid = td.grid_of(td.asset(B), 2, 1), seen = td.set_of(td.asset),
    counts = td.map_of(td.asset, 0), by_name = td.map_of("", td.asset), nested = { deep = td.asset(TEXT) },
    pairs = td.set_of({ image = td.asset(), frame = td.i32() }), blue = td.entity(),
}

local function fails(part, fn, ...)
    local ok, message = pcall(fn, ...)
    assert(not ok and message:find(part, 1, true), message)
end

local function set(field, value)
    G[field] = value
end

td.start(function()
    assert(G.one == nil and G.maybe == nil and G.nested.deep == TEXT and G.grid[1][2] == B)
    assert(table.concat(G.list, "|") == B .. "|" .. A and G.slots[1] == nil)
    G.one, G.maybe, G.slots[2], G.by_name.hero = A, B, TEXT, B
    assert(G.one == A and G.maybe == B and G.slots[2] == TEXT and G.by_name.hero == B)
    G.seen[B], G.counts[A], G.pairs[{ image = B, frame = 2 }] = true, 4, true
    assert(G.seen[B] and not G.seen[A] and next(G.seen) == B and G.counts[A] == 4 and G.counts[7] == nil)
    assert(G.pairs[{ image = B, frame = 2 }] and td.copy(G).counts[A] == 4)
    table.sort(G.list)
    assert(G.list[1] == A and tostring(G.nested) == '{deep: "assets/note.txt"}')

    for _, other in ipairs { "assets/old.png", ".\\assets\\a.png" } do
        G.one = other
        assert(G.one == A and td.asset_path(other) == A)
    end
    G.one = "@1f"
    assert(G.one == "@1f")
    G.one = nil
    assert(G.one == nil)

    fails('.one: there is no asset "assets/A.png"; did you mean "assets/a.png"?', set, "one", "assets/A.png")
    fails('.maybe: there is no asset "music/theme.ogg"; expected', set, "maybe", "music/theme.ogg")
    fails(".one is 31; expected the path of an asset", set, "one", 31)
    fails("or nil for none", set, "one", "")
    fails("zero byte", set, "one", A .. "\0")
    fails('there is no asset "@20000000000000"', set, "one", "@20000000000000")
    fails('did you mean "assets/a.png"?', function() return G.seen["assets/a.pgn"] end)
    fails('"assets/a.png" is a picture; expected a raw file', td.asset_bytes, A)
    fails("'path' must be the path of an asset, not nil", td.asset_path)
    for _, name in ipairs { "preload", "keep", "release", "asset_state", "loading", "set_asset_budget" } do
        fails("belongs to the view", td[name], A)
    end
    assert(td.asset_kind(A) == "image" and td.asset_kind(TEXT) == "bytes" and td.asset_kind("x") == nil)

    fails('image is "assets/note.txt", a raw file; expected a picture, a sheet or a map', td.spawn,
        { Sprite = { image = TEXT } })
    fails('map is "assets/a.png", a picture; expected a map', td.spawn, { TileMap = { map = A } })
    local sprite = td.get(td.spawn { Sprite = { image = "@1f" } }, td.Sprite)
    fails("a raw file; expected a picture", function() sprite.image = TEXT end)

    G.blue = td.spawn(Blue)
    for _ = 1, 200 do td.spawn { Skin } end
    assert(td.get(G.blue, Skin).image == B)
    td.request(2, nil, Reading, { file = TEXT })
end)

td.system("swap", { each = { td.write(Skin) }, reads = G, sends = Show }, function(e, skin)
    skin.spare, skin.image = skin.image, skin.image == A and B or A
    if e == G.blue then td.send(Show, { image = skin.image }) end
end)

td.on(Show, function(show) print(show.image) end)
td.on(Read, function(read) print(read.file, #read.text, read.text:byte(3)) end)
