-- Prints what the library makes of many calls. library_test.c runs this as a game and in LuaJIT as it comes,
-- and the two must print the same.
local seed = 1

local function below(count)
    seed = seed * 48271 % 2147483647
    return seed % count
end

local function pick(list)
    return list[below(#list) + 1]
end

local function show(value)
    if type(value) == "string" then
        return (string.format("%q", value):gsub("\n", "n"))
    elseif type(value) == "number" then
        return string.format("%.13g", value + 0)
    elseif type(value) ~= "table" then
        return type(value) == "function" and "function" or tostring(value)
    end
    local parts = {}
    for i = -1, 12 do
        parts[#parts + 1] = value[i] == nil and "" or show(value[i])
    end
    return "{" .. table.concat(parts, ",") .. "}"
end

local function show_all(...)
    local parts = {}
    for i = 1, select("#", ...) do
        parts[i] = show((select(i, ...)))
    end
    return table.concat(parts, " ")
end

local function outcome(ok, ...)
    return ok and show_all(...) or "error"
end

-- The arguments are shown after the call too, which may have changed them.
local function try(name, fn, ...)
    print(name .. " " .. show_all(...) .. " -> " .. outcome(pcall(fn, ...)) .. " / " .. show_all(...))
end

local function joined(pieces, most)
    local result = ""
    for _ = 1, below(most + 1) do
        result = result .. pick(pieces)
    end
    return result
end

local LETTERS = { "a", "a", "b", "b", "c", "A", " ", "1", "(", ")", "-", "]", "^", "%", ".", "\n", "\200" }
local ITEMS = {
    "a", "b", "a*", "b+", "a-", "c?", ".", ".*", ".-", "%a", "%a+", "%d*", "%s", "%W", "%p", "%l-", "%u",
    "%x", "%c", "%g", "%z", "%.", "%%", "[ab]", "[^a]+", "[a-c]*", "[]]", "[^]]", "[%d-]", "[a-]", "[%]]",
    "(a)", "(.)", "(%w+)", "(a*(b))", "()", "%1", "%2", "%b()", "%bab", "%f[%w]", "%f[^a]", "^", "$", "(",
    ")", "[", "%", "-", "*", "]",
}
local TEMPLATES = { "", "x", "%0", "<%1>", "%2%1", "%%", "%a", 5, { a = "A", b = false, c = 1.5, A = {} } }
TEMPLATES[#TEMPLATES + 1] = function(first, second)
    return first ~= "a" and tostring(first) .. "|" .. tostring(second)
end

local function all_matches(source, pattern)
    local found = {}
    for first, second in string.gmatch(source, pattern) do
        found[#found + 1] = show_all(first, second)
    end
    return table.concat(found, ";")
end

for _ = 1, 2500 do
    local source, pattern, start = joined(LETTERS, 9), joined(ITEMS, 4), below(15) - 4
    try("find", string.find, source, pattern, start, below(8) == 0)
    try("match", string.match, source, pattern, below(2) == 0 and start or nil)
    try("gsub", string.gsub, source, pattern, pick(TEMPLATES), below(3) == 0 and below(4) - 1 or nil)
    try("gmatch", all_matches, source, pattern)
end

for code = 0, 255 do
    local classes = ""
    for class in ("acdglpsuwxzACDGLPSUWXZ"):gmatch(".") do
        classes = classes .. (string.char(code):find("%" .. class) and class or "")
    end
    print(code, classes, string.char(code):upper():byte(), string.char(code):lower():byte())
end

local INDICES = { -100, -4, -2.5, -1, -0.5, 0, 0.5, 1, 1.9, 2, 3, 5, 6, 100, "2" }
for _, first in ipairs(INDICES) do
    try("select", select, first, "a", nil, "c", "d", "e", "f")
    try("rep", string.rep, "ab", first, first == 3 and ", " or nil)
    try("char", string.char, 65, first)
    try("tohex", bit.tohex, 0xABCDEF, math.floor(math.max(-8, math.min(8, first))))
    for _, last in ipairs(INDICES) do
        try("sub", string.sub, "hello", first, last)
        try("byte", string.byte, "hello", first, last)
        try("unpack", unpack, { 1, 2, 3, 4, 5, 6 }, first, last)
        try("concat", table.concat, { "a", 2, "c", 4.5, "e" }, "-", first, last)
    end
end

for position = -1, 6 do
    try("insert", table.insert, { "a", "b", "c" }, position, "x")
    try("remove", table.remove, { "a", "b", "c" }, position)
    for to = 0, 5 do
        try("move", table.move, { 1, 2, 3, 4, 5 }, position, 4, to)
        try("move", table.move, { 1, 2, 3, 4, 5 }, 2, position, to, { "x" })
    end
end
try("insert", table.insert, {}, "x")
try("insert", table.insert, {})
try("insert", table.insert, {}, 1, 2, 3)
try("remove", table.remove, {})
try("remove", table.remove, { 1, 2 })
try("maxn", table.maxn, { 1, 2, [10] = 1, [11.5] = 1, x = 1 })
try("getn", table.getn, { 1, 2 })
try("foreachi", table.foreachi, { 5, 6, 7 }, function(i, value) return value == 6 and i or nil end)
try("foreach", table.foreach, { x = 1, y = 2 }, function(key, value) return value == 2 and key or nil end)
try("sort", table.sort, { 1, "a" })

for count = 0, 60 do
    local list = {}
    for i = 1, count do
        list[i] = count % 2 == 0 and below(20) or joined(LETTERS, 3)
    end
    table.sort(list, count % 3 == 0 and function(a, b) return a > b end or nil)
    print(show_all(unpack(list)))
end

local UNARY = "abs acos asin atan ceil cos cosh deg exp floor frexp log log10 modf rad sin sinh sqrt tan tanh"
local NUMBERS = {
    0, 1, -1, 2, 0.5, -0.5, 2.5, -7.25, 10, 1000, 1e-9, 0.001, 30, 709.9, 1e15, 1e300, 1 / 0, "3",
}
for _, x in ipairs(NUMBERS) do
    for name in UNARY:gmatch("%w+") do
        try(name, math[name], x)
    end
    try("ldexp", math.ldexp, x, -1070)
    try("tostring", tostring, x)
    for _, y in ipairs(NUMBERS) do
        for name in ("atan2 fmod max min pow"):gmatch("%w+") do
            try(name, math[name], x, y)
        end
        if tonumber(y) > 1 and y ~= 1 / 0 then
            try("log", math.log, x, y)
        end
    end
end
try("max", math.max, 1, 5, 2, 3, 9, 4)
try("min", math.min, 1, 5, 2, -3, 9, 4)
try("min", math.min)
try("max", math.max, 1, nil)

local WORDS = { 0, 1, -1, 7, 33, 255, 0x7FFFFFFF, 0x80000000, 0xFFFFFFFF, 2 ^ 40 + 5, -2 ^ 35 - 3, "12" }
for _, x in ipairs(WORDS) do
    for name in ("bnot bswap tobit tohex"):gmatch("%w+") do
        try(name, bit[name], x)
    end
    for _, y in ipairs(WORDS) do
        for name in ("arshift band bor bxor lshift rol ror rshift"):gmatch("%w+") do
            try(name, bit[name], x, y)
        end
    end
    try("bxor", bit.bxor, x, 1, 2, 4, 8, 16)
end

local FORMATS = "%d %5i %-5d| %+d %05d %.3d %u %x %#X %o %f %.2f %10.3e %g %G %a "
    .. "%s %8s %.2s %q %% %y %100d %"
for format in FORMATS:gmatch("%S+") do
    for _, value in ipairs { 0, 1, -1, 65.7, -65.7, 255, 2 ^ 40, 1e15, "12", "a\n\"b\0", true } do
        try("format", string.format, format, value)
    end
    try("format", string.format, format)
end
try("format", string.format, "%c%c %s %s", 65, 98.5, nil, false)
try("format", string.format, ("%d"):rep(30), ("x"):rep(30):byte(1, -1))

local NUMERALS = { "10", " 10 ", "-ff", "+7", "0x1F", "z", "1e2", "1.5", "", " ", "1 1", "0x", "-", ".5" }
for _, text in ipairs(NUMERALS) do
    try("tonumber", tonumber, text)
    for _, base in ipairs { 1, 2, 8, 10, 16, 36, 37 } do
        try("tonumber", tonumber, text, base)
    end
end

local protected = setmetatable({}, { __metatable = "mine", __tostring = function() return "shown" end })
try("getmetatable", getmetatable, protected)
try("setmetatable", setmetatable, protected, {})
try("setmetatable", setmetatable, {}, 1)
try("tostring", tostring, protected)
try("rawget", rawget, setmetatable({}, { __index = function() return 1 end }), 1)
try("rawset", rawset, setmetatable({}, { __newindex = error }), 1, 2)
try("rawequal", rawequal, protected, protected)
try("next", next, {})
try("next", next, { 7 }, 1)
try("pcall", pcall, error, "plain")
try("pcall", pcall, error, { 1 })
try("pcall", pcall, error)
try("pcall", pcall, function() error("here") end)
try("pcall", pcall, function() error(42) end)
try("pcall", pcall, function() error("stack overflow") end)
try("pcall", pcall, function()
    local function check() error("the caller's fault", 2) end
    check()
end)
try("pcall", pcall, function()
    local strict = setmetatable({}, { __newindex = function() error("no new fields", 2) end })
    strict.x = 1
end)
try("pcall", pcall, function(missing) return missing.x end)
try("xpcall", xpcall, function(a, b) return a + b, nil end, print, 1, 2)
try("xpcall", xpcall, error, function(message) return message .. "!", 2 end, "no", 0)
try("assert", pcall, assert, false, "why")

local thread = coroutine.create(function(a, b)
    local ok, c = pcall(coroutine.yield, a + b, coroutine.status(coroutine.running()))
    error(tostring(ok) .. c)
end)
for turn = 1, 3 do
    print(coroutine.status(thread), show_all(coroutine.resume(thread, turn, 10)))
end
print(coroutine.running(), coroutine.isyieldable())
for value in coroutine.wrap(function() for i = 1, 3 do coroutine.yield(i * i) end end) do
    print(value)
end
