-- Programs at LuaJIT's limits still load and mean the same.
local kit = require "kit"
local rewrite = require "rewrite"

local names, rep = kit.names, string.rep

local function same(source)
    local expected = assert(kit.load_plain(source, kit.new_env()))()
    assert(expected ~= nil)
    kit.assert_equal(kit.load(source, kit.new_env())(), expected)
end

local function refused(source, part)
    local text, message = rewrite(source)
    assert(not text and string.find(message, part, 1, true), message)
end

-- It uses every guard but for flat calls, and only the variables t and n.
local WORK = " t, n = { n, tostring(2), p = { x = 1 } }, 3 t[1], t.p.x, g = n % 2, n ^ 2, n / 2"
    .. " t.q = #t .. '' function t.p.f() n = n + 1 end t.p.f() while not next({}) and n < 6 do n = n + 1 end"
    .. " return tostring(t[1] + t.p.x + g + t.q + n) "

for count = 190, 198 do
    same("local t, n, " .. names("l", count) .. WORK)
    same("local function f(t, n, " .. names("l", count) .. ")" .. WORK .. "end return f()")
end
for count = 36, 58 do
    local upvalues = names("u", count)
    same("local t, n, " .. upvalues .. " return (function() return (function() type(1, " .. upvalues
        .. ")" .. WORK .. "end)() end)()")
    same("return (function(t, n, " .. upvalues .. ") return (function() type(1, " .. upvalues .. ")" .. WORK
        .. "end)() end)()")
end

local function call(count)
    return "select('#', " .. rep("1", count - 1, ",") .. ")"
end

for _, statement in ipairs { "local r = %s return r", "return %s", "g = %s return g", "t.x = %s return t.x",
    "t.p.x, t.y = %s return t.p.x", "return #{ %s }", "t = %s return t" } do
    for _, locals in ipairs { 1, 100, 198 } do
        same("local t, " .. names("l", locals) .. " = { p = {} } "
            .. string.format(statement, call(236 - locals)))
    end
end
for _, statement in ipairs { "local r = %s return r", "return %s", "g = %s return g" } do
    same(string.format(statement, call(247)))
    same("local " .. names("l", 199) .. " " .. string.format(statement, call(48)))
    assert(not kit.load_plain(string.format(statement, call(248)), {}))
end
same("local t = {} " .. names("t.x", 150) .. " = 1, 2 return t.x2")
same("local a = 1 return " .. rep("a", 190, " .. "))
same("local a = 1 return " .. rep("a", 2400, " / "))
same("local a = 7 return " .. rep("a", 60, " % "))
same("return " .. rep("(", 190) .. "1" .. rep(")", 190))
same("local a = 1 return #{" .. rep("a", 10000, ",") .. "}")
same("local a = 1 if a == 0 then " .. rep("elseif a == 2 then ", 3000) .. "end return a")

refused("local " .. names("l", 201), "t.lua:1: more than 200 local variables")
refused("local " .. names("u", 61) .. "\nreturn function()\nreturn " .. names("u", 61) .. " end",
    "t.lua:3: the function at line 2 uses more than 60 upvalues")
for _, opener in ipairs { "(", "{", "-", "function() return ", "a ..", "a[", "f(" } do
    refused("x = " .. rep(opener .. " ", 100000), "t.lua:1: blocks and expressions nest more than 200")
end
refused(rep("do ", 100000), "nest more than 200")
for _, link in ipairs { "+a", ".a", "()", ":a()" } do
    refused("x = a" .. rep(link, 100000), "t.lua:1: an expression chains more than")
end
