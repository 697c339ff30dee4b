-- Fuel, parts of vectors, tail calls, flat calls and the rewriter's own names.
local kit = require "kit"
local rewrite = require "rewrite"
local vm = require "vm"

local assert_equal, assert_fails = kit.assert_equal, kit.assert_fails

local function script(source, globals)
    return kit.load(source, kit.new_env(globals))
end

local function runs_out(source, line)
    local fn = script(source)
    vm.state.fuel = 20000
    assert_fails(fn, line, "endless loop or recursion")
end

runs_out("\nwhile true do end", 2)
runs_out("\nrepeat until false", 2)
runs_out("\nfor _ = 1, 1 / 0 do end", 2)
runs_out("\nfor _ = 1, 2, 0 do end", 2)
runs_out("\nfor _ in math.abs, 1 do end", 2)
runs_out("::again::\ngoto again", 2)
runs_out("::a:: goto b ::c::\ndo goto a end ::b:: do goto d end ::d:: goto c", 2)
runs_out("\nlocal function f() return f() end\nf()", 2)
runs_out("\nlocal function f(n) return n == 0 or f(n - 1) and f(n - 1) end\nf(90)", 2)
runs_out("local t = setmetatable({}, {\n__index = function(t, n) "
    .. "return n == 0 or t[n - 1] and t[n - 1] end })\nreturn t[90]", 2)
runs_out("while true do pcall(function() while true do end end) end", 1)

-- One for each call and each turn, compiled or not.
local counted = script("local function f() end for _ = 1, 1000 do f() end")
counted()
assert_equal(vm.fuel - vm.state.fuel, 2000)

for _, crowd in ipairs { "", "local " .. kit.names("l", 197) .. ";" } do
    local function gives(source, expected)
        assert_equal(tostring(script(crowd .. "local a = { pos = td.vec2(1, 2) } " .. source)()), expected)
    end
    gives("a.pos.x = 5 return a.pos", "<5, 2>")
    gives("a['pos']['y'] = 5 return a.pos", "<1, 5>")
    gives("local old = a.pos a.pos.x = 5 return old", "<1, 2>")
    gives("a.pos.x, a.pos.y = a.pos.y, a.pos.x return a.pos", "<2, 1>")
    gives("a.pos.x = (function() a.pos.y = 9 return 8 end)() return a.pos", "<8, 9>")
    gives("local n = 0 local function f() n = n + 1 return { a } end f()[n + 0].pos.x = 7 return n .. a.pos",
        "1<7, 2>")
    gives("a[1] = td.colour(0, 0, 0, 1) a[1].g, a[1].a = 1, 0 return a[1]", "<0, 1, 0, 0>")
    gives("a.pos = {} local same = a.pos a.pos.x = 5 return same.x", "5")
    local function fails(source, ...)
        assert_fails(script(crowd .. "local a = { pos = td.vec2(1, 2) }\n" .. source), 2, ...)
    end
    fails("local v = a.pos v.x = 5", "a vec2 is a value")
    fails("a.pos.z = 5", "no part 'z'")
    fails("a.pos.x = 'far'", "must be a number")
    fails("a.pos.x, a.pos = 1, 2", "replaced its vector with 2")
    fails("a.none.x = 1", "attempt to index", "a nil value")
    fails("a.none.pos.x = 1", "attempt to index", "a nil value")
    fails("a[nil] = 1", "table index is nil")
end

-- A tail call of the library keeps its line, and one of a script needs no stack.
assert_fails(script("\nreturn td.vec2('a', 1)"), 2)
assert_fails(script("local floor = math.floor\nreturn floor({})"), 2)
assert_fails(script("local m = math local floor = m.floor\nreturn floor({})"), 2)
assert_fails(script("\nreturn td.vec2(1, 2):distance(3)"), 2)
assert_fails(script("\nreturn ('x'):rep({})"), 2)
assert_fails(script("\nreturn error('mine')"), 2, "mine")
assert_equal(select("#", script("return string.byte('abc', 1, 3)")()), 3)
assert_equal(select("#", script("return select(2, 1)")()), 0)
assert_equal(script([[
    local function f(n) if n == 0 then return "end" end return f(n - 1) end
    return f(1e5)
]])(), "end")
assert_equal(script([[
    local list = {}
    function list:find(n) if n == 0 then return "end" end return self:find(n - 1) end
    return list:find(1e5)
]])(), "end")
local lacking = {}
for _, owners in ipairs { require("vectors").methods, { require("streams").methods } } do
    for _, methods in pairs(owners) do
        for name in pairs(methods) do
            if not string.find(rewrite("return v:" .. name .. "()"), "results") then
                lacking[#lacking + 1] = name
            end
        end
    end
end
assert(#lacking == 0, "library_methods in rewrite/calls.c lacks " .. table.concat(lacking, " "))

local function recorder(name)
    return function(...)
        local parts = { name }
        for i = 1, select("#", ...) do
            local value = select(i, ...)
            parts[i + 1] = type(value) == "table" and "table" or tostring(value)
        end
        return table.concat(parts, "|")
    end
end

local engine_flat = package.loaded.flat
package.loaded.flat = setmetatable({}, { __index = function(_, shape) return recorder(shape) end })

local function calls(source, expected)
    local td = setmetatable({}, { __index = function(_, name) return recorder("td." .. name) end })
    assert_equal(script("local function two() return 8, 9 end " .. source, { td = td })(), expected)
end

calls("return td.spawn(1, { A = { x = 2, y = 3 }, B = {}, n = 4 })", "spawn 1 {A={x,y},B={},n}|1|2|3|4")
calls("return td.spawn { A = { b = { c = nil } } }", "spawn 0 {A={b={c}}}|nil")
calls("return td.send(two(), two(), { a = two() })", "send 2 {a}|8|8|8")
calls("return td.emit(two(), {})", "emit 1 {}|8")
calls("local add = td.add return (function() return add(1, 2, { a = 3 }) end)()", "add 2 {a}|1|2|3")
calls("local t = {} return td.after(1, { a = t })", "after 1 {a}|1|table")
calls("return td.spawn({ 1 })", "td.spawn|table")
calls("return td.spawn({ ['a'] = 1 })", "td.spawn|table")
calls("return td.spawn({ A = { list = { 1 } } })", "td.spawn|table")
calls("return td.spawn({ a = 1, a = 2 })", "td.spawn|table")
calls("return td.spawn({ a = 1 }, 2)", "td.spawn|table|2")
calls("return td.prefab({ a = 1 })", "td.prefab|table")
calls("local td = { spawn = td.other } return td.spawn({ a = 1 })", "td.other|table")
calls("td = { spawn = td.other } return td.spawn({ a = 1 })", "td.other|table")
calls("local spawn = td.spawn spawn = td.other return spawn({ a = 1 })", "td.other|table")
package.loaded.flat = engine_flat

-- A test for emptiness needs no order, so it may meet keys that have none.
assert_equal(script("local t = { [{}] = 1, [{}] = 2 } return next(t) ~= nil and not next({})")(), true)
assert_equal(script("local function next() return 1 end return next({}) == nil")(), false)

-- Whatever names the rewriter has used, a script that spells them gets its own.
for _, crowd in ipairs { "", kit.NO_UPVALUES_LEFT } do
    local source = crowd .. "local t = {} for i = 1, 2 do t[#t + 1] = i % 2 end "
    for _ = 1, 3 do
        local name = assert(string.match(rewrite(source), "([%w_]+)spend")) .. "spend"
        source = source .. "assert(" .. name .. " == nil and _G." .. name .. " == nil) " .. name .. " = 1 "
        script(source .. "for _ = 1, 2 do end")()
    end
end

-- A '(' on a later line than its function, which LuaJIT allows in these two places only.
assert_equal(script("local t = { tostring\n(7) .. '' } return t[1]")(), "7")
assert_fails(script("local goto = error goto\n('mine')"), 2, "mine")
assert_fails(script("local function f() error('mine', 2) end f\n\n{ nil, 1 }"), 3, "mine")
assert_fails(script("local t = { f = function() error('mine', 2) end } t:f\n\n{ nil, 1 }"), 3, "mine")
assert_equal(script("local x = 5 % 3 (function() x = x + 1 end)() return x")(), 3)
