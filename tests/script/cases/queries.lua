-- Loops over entities, in a system that runs alone and changes the world under them.
-- ticks: 3
local N = td.component("N", { n = 0 })
local Extra = td.component("Extra", { m = 5 })
local Odd = td.component("Odd")
local Watched = td.component("Watched", { n = 0 }, { track_changes = true })
local Seen = td.singleton("Seen", { changes = 0 })

local function fill(count)
    for e in td.query(N) do td.despawn(e) end
    for i = 1, count do
        td.spawn { N = { n = i }, Odd = i % 2 == 1, Extra = i % 3 == 0 and {} or nil }
    end
end

local function total(...)
    local sum = 0
    for _, n in td.query(N, ...) do sum = sum + n.n end
    return sum
end

local function depth_first(depth)
    local visits = 0
    for _ in td.query(N) do
        visits = visits + (depth > 1 and depth_first(depth - 1) or 1)
    end
    return visits
end

td.system("terms", function()
    fill(100)
    assert(total() == 5050 and total(Odd) == 2500 and total(td.without(Odd)) == 2550)
    assert(total(td.with(Odd), Extra, td.read(N), td.write(N), td.without(Watched)) == 3 * 17 * 17)
    for _, odd, extra, n in td.query(td.optional(Odd), td.optional(Extra), td.without(Watched), N) do
        assert((odd == true) == (n.n % 2 == 1) and (extra and extra.m) == (n.n % 3 == 0 and 5 or nil))
    end
end)

td.system("an iterator may be kept in a variable", function()
    local step, key = td.query(N, Odd)
    local sum = 0
    for _, n, odd in step, key do sum = sum + (odd and n.n) end
    assert(sum == 2500)
end)

td.system("a loop never visits what it spawned, nor what is gone", function()
    fill(100)
    local visits, all = 0, {}
    for e, n in td.query(N) do all[n.n] = e end
    for e, n in td.query(N) do
        visits = visits + 1
        td.despawn(all[101 - n.n])
        td.spawn { N = { n = 1000 } }
        td.add(e, Extra)
        n.n = -1
    end
    assert(visits == 50 and total() == 50 * 999)
end)

td.system("loops nest, recurse and break", function()
    fill(5)
    assert(depth_first(4) == 5 ^ 4)
    fill(200)
    local pairs_found = 0
    for _, a in td.query(N) do
        for _, b in td.query(N) do
            if a.n + b.n == 201 then
                pairs_found = pairs_found + 1
                break
            end
        end
    end
    assert(pairs_found == 200)
end)

td.system("each value of a loop is its own", function()
    fill(10)
    local kept = {}
    for _, n in td.query(N) do kept[#kept + 1] = n end
    table.sort(kept, function(a, b) return a.n < b.n end)
    for i, n in ipairs(kept) do assert(n.n == i) end
end)

td.system("alone, each may change anything at once", { each = { N, Odd }, alone = true }, function(e, n, odd)
    assert(odd == true and td.alive(td.spawn { N = { n = 0 }, Odd }))
    n.n = 0
    assert(td.remove(e, Odd) and not td.has(e, Odd) and n.n == 0)
end)

td.system("count what is left", function()
    assert(total() == 30 and td.query_count(N) == 15)
end)

td.start(function()
    for i = 1, 10 do td.spawn { Watched = { n = i } } end
end)

td.system("change a few", { each = td.write(Watched) }, function(_, watched)
    if watched.n > 7 then watched.n = watched.n + 1 end
end)

td.system("see changes", { each = td.changed(Watched), folds = td.sum(Seen, "changes") }, function()
    td.fold(Seen, "changes", 1)
end)

td.system("count changes", function()
    assert(Seen.changes == 10 + 3 * (td.tick() - 1))
end)
