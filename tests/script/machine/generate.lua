-- Writes random scripts twice: as a game would, and for the coroutines of reference.lua.
--
-- The two texts differ only where a coroutine needs help: a condition is a closure, and each wait is followed
-- by a jump out of the td.during loop that it reports as failed.

-- Seconds, and the same in ticks. No time at all still waits for the clock to move.
local TIMES = { { "", 0 }, { "0", 0 }, { "0.025", 1.5 }, { "0.05", 3 }, { "0.1", 6 }, { "1 / 60", 1 } }
local RANGES = { "1, 3", "3, 1, -1", "0, 1, 0.4", "2, 1", "1, s.a % 4", "s.b % 3, 4, 2", '"1", "2"',
    "1,\npair(2)" }
local LISTS = { "PRIMES", "{ 4, 5 }", "{}", "s.list" }
local GAPS = { "\n", "\n", "\n", " ", ";\n", " ; ", " -- td.wait(1)\n", " --[[ end\n ]] ", "\r\n" }

local seed, names, game, reference, careless

local function random(count)
    seed = seed * 16807 % 2147483647
    return seed % count + 1
end

local function pick(list)
    return list[random(#list)]
end

local function new_name(stem)
    names = names + 1
    return stem .. names
end

local function write(text, for_reference)
    game[#game + 1], reference[#reference + 1] = text, for_reference or text
end

local function with(list, ...)
    local longer = { unpack(list) }
    for _, item in ipairs({ ... }) do
        longer[#longer + 1] = item
    end
    return longer
end

-- `fresh` are the locals that no wait can have passed, and `counters` the variables of loops.
local function inner(scope, changes)
    local copy = {}
    for key, value in pairs(scope) do
        copy[key] = value
    end
    copy.depth = scope.depth + 1
    for key, value in pairs(changes or {}) do
        copy[key] = value
    end
    return copy
end

local function term(scope, lasting)
    local choices = with({ "s.a", "s.b", "td.tick()", tostring(random(9)) }, unpack(scope.counters))
    if careless and random(6) == 1 and scope.declared[1] then
        return "number(" .. pick(scope.declared) .. ")"
    elseif not lasting and scope.fresh[1] and random(2) == 1 then
        return "number(" .. pick(scope.fresh) .. ")"
    end
    return pick(choices)
end

local function value(scope, lasting)
    return ("(%s + %s * 3) %% 11"):format(term(scope, lasting), term(scope, lasting))
end

local function condition(scope, lasting)
    return value(scope, lasting) .. pick({ " < 5", " < 8", " > 2 or s.a == 1" })
end

local function note(scope)
    write(("note(s, %s, %s)"):format(new_name(""), value(scope)))
end

-- Writes the whole wait for the reference, which leaves its result in `got`, and returns the game's call.
local function begin_wait(scope)
    local kind, time, guards, call, twin = random(scope.callees[1] and 5 or 4), pick(TIMES), {}
    if kind <= 2 then
        call, twin = "td.wait(" .. time[1] .. ")", "wait(%s, " .. time[2] .. ")"
    elseif kind == 3 and random(2) == 1 then
        local test = condition(scope, true) .. " or td.tick() % 7 == 0"
        call = "td.wait_until(\n" .. test .. ")"
        twin = "wait_until(%s, function() return " .. test .. " end, '" .. test .. "')"
    elseif kind <= 4 then
        local message, timed = pick({ "Ping", "Pong" }), time[1] ~= ""
        call = "td.receive(" .. message .. (timed and ", " .. time[1] or "") .. ")"
        twin = "receive(%s, " .. message .. (timed and ", " .. time[2] or "") .. ")"
    else
        local arguments = pick(scope.callees) .. ", {\nid = s.id, a = " .. value(scope) .. " })"
        call, twin = "td.call(" .. arguments, "call(%s, " .. arguments
    end
    local exits = {}
    for i, during in ipairs(scope.durings) do
        guards[i] = "function() return " .. during.test .. " end"
        exits[i] = ("if left == %d then goto %s end "):format(i, during.exit)
    end
    twin = twin:gsub("%%s", { ["%s"] = "{" .. table.concat(guards, ", ") .. "}" }, 1)
    write("", "got, left = " .. twin .. " " .. table.concat(exits))
    scope.fresh = {}
    return call
end

local block

local function declare(scope, ...)
    scope.declared, scope.fresh = with(scope.declared, ...), with(scope.fresh, ...)
end

local function branches(scope)
    block(inner(scope))
    for _ = 2, random(3) do
        write(" elseif " .. condition(scope) .. " then ")
        block(inner(scope))
    end
    if random(2) == 1 then
        write(" else ")
        block(inner(scope))
    end
    write(" end")
end

local function loop_body(scope, changes)
    local body = inner(scope, changes)
    body.in_loop, body.fresh = true, scope.waits and {} or scope.fresh
    block(body)
end

local simple, waiting, compound = { note, note }, {}, {}

function simple.field(scope)
    write(pick({ "s.a", "s.b" }) .. " = " .. value(scope))
end

function simple.locals(scope)
    local first = random(3) == 1 and scope.declared[1] or new_name("x")
    local second, form = new_name("_td0_"), random(3)
    write(form == 1 and ("local %s = %s"):format(first, value(scope))
        or form == 2 and ("local %s,\n%s = pair(%s)"):format(first, second, value(scope))
        or ("local %s, %s"):format(first, second))
    declare(scope, first, form > 1 and second or nil)
end

function simple.assign(scope)
    if not scope.declared[1] then
        return note(scope)
    end
    local name = pick(scope.declared)
    write(name .. " = " .. value(scope))
    scope.fresh = with(scope.fresh, name)
end

function simple.closure(scope)
    local name = new_name("f")
    write(("local function %s() return %s end s.b = %s()"):format(name, value(scope), name))
end

function simple.jump(scope)
    local jumps = with(scope.in_loop and { "break", "break" } or {}, unpack(scope.jumps))
    write("if " .. value(scope) .. " < 3 then ")
    write((jumps[1] and random(8) > 1 and pick(jumps) or "return " .. value(scope)) .. " end")
end

function waiting.statement(scope)
    write(begin_wait(scope), "do end")
end

function waiting.into_local(scope)
    local call, name = begin_wait(scope), new_name("x")
    write("local " .. name .. " =\n" .. call, "local " .. name .. " = got")
    declare(scope, name)
    write((" note(s, %s, number(%s))"):format(new_name(""), name))
end

function waiting.into_old_local(scope)
    local call, name = begin_wait(scope), scope.declared[1] and pick(scope.declared)
    write(name and name .. " = " .. call or call, name and name .. " = got" or "do end")
    scope.fresh = { name }
end

function waiting.test(scope)
    local call, head = begin_wait(scope), pick({ "if ", "if not " })
    write(head .. call .. " then ", head .. "got then ")
    branches(scope)
end

function waiting.result(scope)
    write("if " .. value(scope) .. " < 2 then ")
    write("return " .. begin_wait(inner(scope)) .. " end", "return got end")
end

compound["if"] = function(scope)
    write("if " .. condition(scope) .. " then ")
    branches(scope)
end

compound["while"] = function(scope)
    write("while more(s) do ")
    loop_body(scope)
    write(" end")
end

compound["repeat"] = function(scope)
    write("repeat do ")
    loop_body(scope)
    write(pick({ " end local again = more(s) until not again", " end until not more(s)",
        " end break until false", " end if s.a > 1 then break end return 3; until false" }))
end

compound["for"] = function(scope)
    local name = pick({ "i", "j", "k" })
    write(("for %s = %s do "):format(name, pick(RANGES)))
    loop_body(scope, { counters = with(scope.counters, name) })
    write(" end")
end

function compound.ipairs(scope)
    local index, item = pick({ "i", "n" }), new_name("v")
    write(("for %s, %s in ipairs(%s)\ndo "):format(index, item, pick(LISTS)))
    loop_body(scope, { counters = with(scope.counters, index, item) })
    write(" end")
end

function compound.during(scope)
    local during = { test = condition(scope, true), exit = new_name("left") }
    write("while td.during(" .. during.test .. ") do ", "do while " .. during.test .. " do ")
    write("if not more(s) then break end ")
    loop_body(scope, { durings = with(scope.durings, during) })
    write(" end", " end ::" .. during.exit .. ":: end")
end

function compound.forward(scope)
    local label = new_name("ahead")
    write("do ")
    block(inner(scope, { jumps = with(scope.jumps, "goto " .. label) }))
    write(" end ::" .. label .. "::")
end

function compound.backward(scope)
    local label = new_name("again")
    write("::" .. label .. ":: do ")
    block(inner(scope, { fresh = scope.waits and {} or scope.fresh }))
    write(" end if more(s) then goto " .. label .. " end")
end

local function choose(writers)
    local keys = {}
    for key in pairs(writers) do
        keys[#keys + 1] = key
    end
    table.sort(keys, function(a, b)
        return tostring(a) < tostring(b)
    end)
    return writers[pick(keys)]
end

function block(scope)
    for _ = 1, random(4) + (scope.depth == 0 and 3 or 0) do
        local roll, gap = random(10), pick(GAPS)
        if roll <= 3 and scope.depth < 4 then
            local waits = scope.waits and random(5) > 1
            choose(compound)(inner(scope, { waits = waits, depth = scope.depth }))
            scope.fresh = waits and {} or scope.fresh
        elseif roll <= 6 and scope.waits and scope.depth < 5 then
            choose(waiting)(scope)
        else
            choose(simple)(scope)
        end
        write(gap)
    end
end

--- A careless script may read a local after a wait, and is then to be refused.
---@return string game
---@return string reference
local function script(name, callees, options, is_careless)
    game, reference, careless = {}, {}, is_careless
    write(('local %s = td.script("%s", fields(), %s function(e, s)\n'):format(name, name, options))
    write("", "local got, left ")
    block({ depth = 0, waits = true, callees = callees, declared = {}, fresh = {}, counters = {},
        durings = {}, jumps = {} })
    write("return " .. value({ declared = {}, fresh = {}, counters = {} }) .. "\nend)\n")
    return table.concat(game), table.concat(reference)
end

return {
    script = script,
    seed = function(number)
        seed, names = number * 7919 % 2147483646 + 1, 0
    end,
}
