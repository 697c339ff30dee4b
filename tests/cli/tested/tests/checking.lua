local sim = require "sim"

local function assert_raises(part, fn, ...)
    local ok, message = pcall(fn, ...)
    assert(not ok, "no error; expected " .. part)
    assert(message:find(part, 1, true), message)
end

td.test("equal compares contents, and says where they differ", function(t)
    sim.G.bag = { 4, 5 }
    t.equal(sim.G.bag, { 4, 5 })
    t.equal({ a = { td.vec2(1, 2), "x" } }, { a = { td.vec2(1, 2), "x" } })
    t.equal(nil, nil)
    assert_raises("at [3]: got nil; expected 6", t.equal, sim.G.bag, { 4, 5, 6 })
    assert_raises('at .a[2]: got "1"; expected 1', t.equal, { a = { 0, "1" } }, { a = { 0, 1 } })
    assert_raises("at .extra: got false; expected nil", t.equal, { extra = false }, {})
    assert_raises("got {4, 5}; expected 4", t.equal, sim.G.bag, 4)
    assert_raises("100% sum: got 0.30000000000000004; expected 0.3", t.equal, 0.1 + 0.2, 0.3, "100% sum")
    assert_raises("expected", t.equal, td.vec2(1, 2), td.vec3(1, 2, 0))
    assert_raises("expected", t.equal, 0 / 0, 0 / 0)
    local a, b = {}, {}
    a.loop, b.loop = a, b
    assert_raises("hold themselves", t.equal, a, b)
end)

td.test("near allows each part to be off by the tolerance", function(t)
    t.near(1.0009, 1)
    t.near({ td.vec3(1, 2, 3.4), td.colour(1, 0, 0, 0.6) }, { td.vec3(1, 2, 3), td.colour("red") }, 0.5)
    assert_raises("got 1.002; expected 1, give or take 0.001", t.near, 1.002, 1)
    assert_raises("give or take 0.5", t.near, td.vec3(1, 2, 3.6), td.vec3(1, 2, 3), 0.5)
    assert_raises("give or take", t.near, td.quat(0, 0, 0, 1), td.quat(0, 0, 0, -1))
    assert_raises("got nil", t.near, nil, 0)
end)

td.test("fails wants an error with that text", function(t)
    assert(t.fails(function() error("a (b", 0) end, "(b") == "a (b")
    assert_raises("raised no error", t.fails, function() end)
    assert_raises('the error is "ab"; expected one that holds "a."',
        t.fails, function() error("ab", 0) end, "a.")
end)

td.test("misuse is named", function(t)
    assert_raises("unknown action 'fier'; did you mean 'fire'?", t.press, "fier")
    assert_raises("'move' is a vector, so it needs a direction", t.hold, "move")
    assert_raises("must be from -1 to 1, not 2", t.hold, "turn", 2)
    assert_raises("'ticks' must be a whole number", t.step, 0.5)
    assert_raises("'seconds' must be from 0", t.step_seconds, -1)
    assert_raises("'condition' must be a function, not false", t.step_until, false)
    assert_raises("'slot' must be a whole number from 1 to 8, not 0", t.player, 0)
    assert_raises("an event's type", t.events, sim.Buy)
    assert_raises("a command's type", t.command, sim.Bang)
    assert_raises("did you mean 'price'?", t.command, sim.Buy, { prise = 1 })
    assert_raises("what t.snapshot() returned", t.restore, {})
    assert_raises("t has no 'equals'; did you mean 'equal'?", function() return t.equals end)
    assert_raises("belongs at the top level", td.test, "inner", function() end)
end)
