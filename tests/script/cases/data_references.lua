-- What becomes of a reference when the thing that it points at changes.
-- ticks: 2
local Crate = td.record("Crate", { n = 0, parts = td.list_of { n = 0 } })
local Store = td.component("Store", { first = Crate, crates = td.list_of(Crate), friend = td.entity() })
local Marker = td.component("Marker")
local Order = td.message("Order", { crates = td.list_of(Crate), who = td.entity() })
local G = td.state {
    crates = td.list_of(Crate), by_name = td.map_of("", Crate), board = td.grid_of(0, 2, 2), loose = td.any(),
    who = td.entity(), crowd = td.list_of(td.entity), met = td.set_of(td.entity), orders = 0,
}

local function fails(message, use)
    local used, problem = pcall(use)
    assert(not used, "no error where this was expected: " .. message)
    assert(problem:find(message, 1, true), problem)
end

td.start(function()
    td.spawn({ Store = { crates = { { n = 1 } } } })
end)

td.system("growth", function()
    G.crates, G.by_name = { { n = 1 } }, { a = { n = 1 }, b = { n = 2 }, c = { n = 3 } }
    local first, third = G.crates[1], G.by_name.c
    G.by_name.b = nil
    for i = 2, 300 do
        G.crates[i], G.by_name["k" .. i] = { n = i }, { n = i }
    end
    first.n, third.n = 10, 30
    assert(G.crates[1].n == 10 and G.by_name.c.n == 30 and first == G.crates[1] and first ~= G.crates[2])
end)

td.system("shifts", function()
    G.crates = { { n = 1 }, { n = 2, parts = { { n = 20 } } }, { n = 3 } }
    local first, second, part, third = G.crates[1], G.crates[2], G.crates[2].parts[1], G.crates[3]
    assert(table.remove(G.crates, 2).parts[1].n == 20 and first.n == 1 and third ~= G.crates[2])
    fails("this reference to Crate is to an element that has moved or gone", function() return second.n end)
    fails("moved or gone", function() return part.n end)
    fails("moved or gone", function() third.n = 0 end)
    local row = G.board[1]
    td.grid_resize(G.board, 2, 2)
    fails("moved or gone", function() return row[1] end)
    local entry = G.by_name.a
    td.map_clear(G.by_name)
    fails("moved or gone", function() return entry.n end)
end)

td.system("overwrites", function()
    G.crates = { { n = 1, parts = { { n = 10 } } } }
    local crates, crate, part = G.crates, G.crates[1], G.crates[1].parts[1]
    G.crates, G.crates[1] = crates, crate
    crate.n = 2
    G.crates = {}
    assert(#crates == 1 and crate.n == 2 and part.n == 10 and #G.crates == 0)
    fails("has since been overwritten", function() crates[2] = {} end)
    fails("has since been overwritten", function() part.n = 0 end)

    G.loose = { a = { 1 }, b = { 2 } }
    local a = G.loose.a
    G.loose.a, G.loose.b = G.loose.b, G.loose.a
    assert(G.loose.a[1] == 2 and G.loose.b[1] == 1 and a[1] == 1)
    fails("has since been overwritten", function() a[1] = 0 end)
end)

td.system("owners", function()
    local e = td.spawn({ Store = { crates = { { n = 1 } } } })
    local store, first, crate = td.get(e, Store), td.get(e, Store).first, td.get(e, Store).crates[1]
    local others = {}
    for i = 1, 100 do
        others[i] = td.spawn({ Store = {} })
    end
    td.add(e, Marker)
    store.friend, first.n, crate.n = others[1], 5, 6
    assert(td.get(e, Store).first.n == 5 and td.get(e, Store).crates[1].n == 6 and store.friend == others[1])
    G.crowd, G.met = { others[1], others[2] }, { others[1] }
    for _, other in ipairs(others) do
        td.despawn(other)
    end
    assert(store.friend == nil and td.get(store.friend, Store) == nil)
    assert(G.crowd[1] == others[1] and next(G.met) == others[1], "a dead entity left a hole")

    td.add(e, Store, { crates = { { n = 7 } } })
    fails("has since been removed or replaced", function() return crate.n end)
    crate = store.crates[1]
    td.remove(e, Store)
    fails("has lost the component", function() return first.n end)
    td.add(e, Store, { crates = { { n = 8 } } })
    fails("has since been removed or replaced", function() return crate.n end)
    crate = store.crates[1]
    assert(crate.n == 8)
    td.despawn(e)
    fails("has been despawned", function() return crate.n end)
    fails("has been despawned", function() store.friend = nil end)
end)

td.system("reader", { each = { Store }, sends = { Order } }, function(_, store)
    fails("put the component in td.write()", function() store.friend = nil end)
    fails("put the component in td.write()", function() store.crates[1].n = 2 end)
    fails("put the component in td.write()", function() table.insert(store.crates, {}) end)
    td.send(Order, { crates = store.crates })
end)

td.on(Order, function(order)
    fails("messages and events are read-only", function() order.who = nil end)
    fails("messages and events are read-only", function() order.crates[1].parts = {} end)
    G.orders = G.orders + order.crates[1].n
end)

td.system("provisional", { writes = { G } }, function()
    local e = td.spawn({ Marker = {} })
    G.who, G.crowd = e, { e, 2 ^ 52 + 12345 }
    assert(G.who == e)
    fails("cannot be a key", function() G.met[e] = true end)
    fails("only a td.entity() field can hold", function() G.loose.who = e end)
end)

td.system("landed", function()
    assert(td.has(G.who, Marker) and G.crowd[1] == G.who and G.crowd[2] == nil and G.orders == td.tick())
end)
