-- A random program must make the same calls and metamethod calls, from the same lines and with the same
-- values, and fail with the same messages, whether or not it is rewritten.
local generate = require "generator"
local kit = require "kit"

local names = kit.names

local EVENTS = { "__add", "__sub", "__mul", "__div", "__mod", "__pow", "__unm", "__concat",
    "__index", "__call" }

local tried, completed = 0, 0

--- Globals that write all that happens to them into `record`.
local function new_env(record, with_places)
    local numbers, count, turns = {}, 0, 0
    local function show(value)
        if type(value) == "table" or type(value) == "function" then
            count = count + (numbers[value] and 0 or 1)
            numbers[value] = numbers[value] or count
            return type(value) .. numbers[value]
        end
        return type(value) == "number" and string.format("%.17g", value) or tostring(value)
    end
    local function note(event, ...)
        local caller = debug.getinfo(3, "Sl")
        local is_placed = with_places and caller and caller.source == "@t.lua"
        local line = { event, is_placed and caller.currentline or "" }
        for i = 1, select("#", ...) do
            line[#line + 1] = show((select(i, ...)))
        end
        record[#record + 1] = table.concat(line, " ")
    end
    local spy, meta = {}, {}
    for _, event in ipairs(EVENTS) do
        meta[event] = function(...)
            note(event, ...)
            return #record % 23 == 0 and #record or spy
        end
    end
    function meta.__newindex(...)
        note("__newindex", ...)
    end
    local env = { spy = setmetatable(spy, meta), g1 = 4, g2 = { n = 2 }, ipairs = ipairs, _td_store = "6" }
    env.tab = { 1, 2, n = 3, x = 5, y = "8", r = false, pos = { x = 1, pos = spy }, next = spy }
    function env.log(...)
        note("log", ...)
        return ...
    end
    env.math = { floor = function(...) return ... end }
    function env.none() end
    function env.no_table(value)
        return type(value) ~= "table" and value or "table"
    end
    function env.again()
        turns = turns + 1
        return turns % 3 ~= 0 and turns < 200
    end
    function env.deep()
        turns = turns + 1
        return turns > 200
    end
    function env.try(...)
        turns = 0
        local results = { pcall(...) }
        tried, completed = tried + 1, completed + (results[1] and 1 or 0)
        note("try", results[1], (results[1] or with_places) and results[2], results[3])
        for _, t in ipairs { env, env.tab, env.g2 } do
            if type(t) == "table" then
                note("state", rawget(t, "x"), rawget(t, "y"), rawget(t, "pos"), rawget(t, 1), rawget(t, "g1"))
            end
        end
    end
    return env
end

local compared, roomy = 0, 0

kit.for_seeds(..., function(seed)
    -- Some programs have no upvalues to spare, and some no locals. In the latter the stores are made by the
    -- engine's Lua, so that places and wording differ.
    local lacks_upvalues, lacks_locals = seed % 8 == 0, seed % 8 == 1
    local source = generate(12, lacks_upvalues and "none(" .. names("u", 57) .. ")"
        or lacks_locals and "local " .. names("l", 194) .. " none()" or "")
    if lacks_upvalues then
        source = string.gsub(source, "local", "local " .. names("u", 57) .. " local", 1)
    end
    local expected, found = {}, {}
    local plain, message = kit.load_plain(source, new_env(expected, not lacks_locals))
    if not plain then
        assert(lacks_locals and string.find(message, "200 local"), message)
        return
    end
    jit.off(plain, true)
    plain()
    kit.load(source, new_env(found, not lacks_locals))()
    for i = 1, math.max(#expected, #found) do
        if expected[i] ~= found[i] then
            error(string.format("seed %d: after '%s' came '%s', not '%s', in\n%s", seed, expected[i - 1],
                found[i], expected[i], source))
        end
    end
    compared = compared + #expected
    roomy = roomy + (string.find(require "rewrite"(source), "with_globals", 1, true) and 1 or 0)
end)
assert(compared > 0)
print(string.format("%d events compared; %d%% of parts ran to their end; %d programs took the roomy form",
    compared, 100 * completed / tried, roomy))
