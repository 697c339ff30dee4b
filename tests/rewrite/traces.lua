-- The guards compile into the trace of the code that they guard, and make it allocate nothing.
local ffi = require "ffi"
local kit = require "kit"
local util = require "jit.util"
local vec2 = require("vectors").vec2

-- Like a component, it holds a vector's numbers and not the vector.
local body_reference = ffi.metatype("struct { double x, y; }", {
    __index = function(body, key)
        return key == "pos" and vec2(body.x, body.y) or nil
    end,
    __newindex = function(body, _, value)
        body.x, body.y = value.x, value.y
    end,
})()

--- The loop around `statements` must become one trace that is rarely left, and the most that it may
--- allocate in 20,000 turns is `kilobytes`.
local function compiles(statements, kilobytes)
    local run = kit.load_sealed([[
        local SPEEDS, Class = { 1, 2, 3 }, {}
        local function half(x) return math.floor(x / 2) end
        return function(turns)
            local sum, list, thing = 0.5, { 1 }, { pos = { x = 0 }, n = 0 }
            local function add(x) sum = sum + x end
            for i = 1, turns do ]] .. statements .. [[ end
            return sum
        end
    ]], { body = body_reference })
    jit.flush()
    local loops, exits = 0, 0
    local function on_trace(what, trace)
        loops = loops + (what == "stop" and util.traceinfo(trace).linktype == "loop" and 1 or 0)
    end
    local function on_exit()
        exits = exits + 1
    end
    jit.attach(on_trace, "trace")
    run(2000)
    jit.attach(on_trace)
    jit.attach(on_exit, "texit")
    collectgarbage("stop")
    local before = collectgarbage("count")
    run(20000)
    local allocated = collectgarbage("count") - before
    collectgarbage("restart")
    jit.attach(on_exit)
    if loops ~= 1 or exits > 100 or allocated > (kilobytes or 16) then
        error(string.format("%s: %d loops, %d exits, %d KB", statements, loops, exits, allocated), 2)
    end
end

compiles("sum = sum + i % 7 + 1 / i + i ^ 2 + i ^ 0.5 + i ^ 1.5 + #SPEEDS + half(i)")
compiles("thing.n = thing.n + 1 thing.pos.x = i list[1] = i")
compiles("add(i)")
compiles("local at = SPEEDS[1] list[at] = SPEEDS[list[at] % 3 + 1]")
compiles("local pair = { i, sum, half(i) } pair[1] = 2 sum = pair[1] + pair[3]")
compiles("local point = { x = 0, y = i } point.x = i point.y = 2 sum = point.x + point.y")
compiles("body.pos.y = i body.pos = body.pos / 2 sum = sum + body.pos.y")
compiles("list[#list + 1] = i", 600)
compiles("list[#list + 1] = i list[#list] = nil")
compiles("if i == 1 then list[1e6] = 1 end list[#list + 1] = i", 600)

-- LuaJIT blacklists a function whose traces keep running into a loop, and then compiles none of its callers.
-- So a script that makes the guards search must not spoil them for the others.
local searches = kit.load([[
    local far = {}
    for i = 1, 200000 do
        local list = { i, i, i, i, i, i, i, i, i, i, i, i }
        setmetatable({}, { __newindex = setmetatable({}, { __newindex = far }) })[1] = #list
    end
]], kit.new_env())
jit.off(searches)
jit.flush()
searches()
compiles("list[1] = #list")
