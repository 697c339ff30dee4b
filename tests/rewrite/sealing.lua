-- What a script may and may not change after load.
local guards = require "guards"
local kit = require "kit"
local vm = require "vm"

local assert_equal, assert_fails = kit.assert_equal, kit.assert_fails

local SETUP = "local count, config, list = 0, { speed = 1, inner = { pos = td.vec2(1, 2) } }, { 1, 2 } "
    .. "local function counter() local n = 0 return function() n = n + 1 return n end end "
    .. "local early = counter() "
    .. "local Class = { total = 0 } Class.__index = Class "
    .. "local object = setmetatable({}, Class) "
    .. "local keyed = { [{}] = true } "
    .. "function Class:bump() self.n = (self.n or 0) + 1 return self.n end "

local function load_rule(body, before)
    return kit.load_sealed(SETUP .. (before or "") .. "return function(v) " .. body .. " end",
        { raw_next = next })
end

--- The rule as it is, in a file of the roomy form, and with no locals to spare.
local function rules(body)
    local count = 199
    while not loadstring("local v, " .. kit.names("l", count) .. ";" .. body) and count > 190 do
        count = count - 1
    end
    return coroutine.wrap(function()
        coroutine.yield(load_rule(body))
        coroutine.yield(load_rule(body, kit.NO_UPVALUES_LEFT))
        coroutine.yield(load_rule("local " .. kit.names("l", count) .. ";" .. body))
    end)
end

local function refused(body, ...)
    for rule in rules("\n" .. body) do
        assert_fails(rule, 2, ...)
    end
end

local function gives(body, expected)
    for rule in rules(body) do
        for _ = 1, 100 do
            assert_equal(rule(), expected)
        end
    end
end

refused("score = 1", "the global 'score'", "td.state")
refused("function helper() end", "the global 'helper'")
refused("local a; a, score = 1, 2", "the global 'score'")
refused("_G.score = 1", "_G.score", "td.state")
refused("count = count + 1", "'count'", "made at load", "td.state")
refused("function count() end", "'count'")
refused("local a; count, a = 1, 2", "'count'")
refused("(function() count = 1 end)()", "'count'")
refused("config.speed = 2", "config.speed", "made at load", "td.state")
refused("config.new = nil", "config.new")
refused("config [ 'a\"\\\\%s' ] = 2", "config [ 'a\"\\\\%s' ]")
refused("config['" .. string.rep("é", 90) .. "'] = 2", "config['" .. string.rep("é", 26) .. "...")
refused("list[#list + 1] = 3", "list[#list + 1]")
refused("list[1], list[2] = list[2], list[1]", "list[2]")
refused("local alias = config.inner alias.deep = 1", "alias.deep")
refused("local t = {} t = config t.speed = 1", "t.speed")
refused("config.inner.pos.x = 5", "config.inner.pos.x")
refused("function config.f() end", "config.f")
refused("function config.inner:f() end", "config.inner:f")
refused("getmetatable(object).total = 1", "getmetatable(object).total")
refused("for key in raw_next, keyed do key.n = 1 end", "key.n")
refused("string.state = 1", "string.state")
refused("local t = setmetatable({}, { __newindex = config }) t.speed = 2", "t.speed")
refused("local t = {} setmetatable(t, { __newindex = setmetatable({}, { __newindex = list }) }) t[1] = 2",
    "t[1]")
refused("rawset(config, 'speed', 2)", "rawset", "td.state")
refused("table.insert(list, 3)", "table.insert")
refused("table.remove(list)", "table.remove")
refused("table.sort(list)", "table.sort")
refused("setmetatable(config, nil)", "setmetatable")
refused("local meta = {} setmetatable({}, meta) meta.__mode = 'k'", "weak")
for rule in rules("early()") do
    assert_fails(rule, 1, "'n'", "made at load")
end
for rule in rules("object:bump()") do
    assert_fails(rule, 1, "self.n")
end

gives("local late = counter() late() return late()", 2)
gives("local n = 0 local function add(k) n = n + k end add(2) add(3) return n", 5)
gives("local function add() return function() v = (v or 0) + 1 end end add()() add()() return v", 2)
gives("local t = { inner = {} } t.inner.x = config.speed t[1] = 4 return t.inner.x + t[1]", 5)
gives("local t = setmetatable({}, Class) t:bump() return t:bump()", 2)
gives("local t = setmetatable({ speed = 1 }, { __newindex = config }) t.speed = 3 return t.speed", 3)

-- A table from load may pass stores on to a function, or to a table that is new.
local proxy = kit.load_sealed([[
    local proxy = setmetatable({}, { __newindex = function(_, log, value) log.seen = value end })
    return function() local log = {} proxy[log] = 7 return log.seen end
]])
assert_equal(proxy(), 7)

-- While scripts load, and for ever in a VM that is not sealed, all but protected tables may be written.
local env = kit.new_env { fixed = guards.protect({}, "fixed") }
assert_equal(kit.load("g = 1 local n = 0 local function f() n = n + g end f() return n", env)(), 1)
assert_fails(kit.load("fixed.x = 1", env), 1, "fixed.x", "fixed is read-only")
assert_fails(kit.load("function td.spawn() end", env), 1, "td is read-only")

-- The engine's own state stays its own.
local private = {}
kit.load_sealed("return engine", { engine = function() return private end })
assert(not guards.is_frozen(private))

local reference = newproxy(true)
getmetatable(reference).__index = function() return { is_reference = true } end
assert(vm.kind_of(reference).is_reference)
for _, body in ipairs { "kept = v", "count = v", "config.kept = v", "table.insert(list, v)" } do
    local rule = load_rule(body)
    assert_fails(function() rule(reference) end, 1, "a reference cannot be kept past its system", "entity")
end
