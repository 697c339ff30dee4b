-- Watches LuaJIT's traces fail, and mends the two ways in which that ruins code that could be compiled.
-- docs/lua-internals.md describes both.
local slow = require "systems.slow"

local traces = {}

--- LuaJIT's numbers for why it gave a trace up.
local BLACKLISTED, INNER_LOOP, UNROLLED_TOO_FAR = 5, 9, 10
--- Code that can never be compiled must come to rest.
local MOST_PARDONS = 40
--- Until then, LuaJIT may yet unroll the inner loop, or find a path that has none.
local FAILURES_TO_ANCHOR = 3
--- More than LuaJIT ever waits before it tries a loop again.
local EMPTY_TURNS = 32000

--- For each system's driver, the row at which its next loop begins, and how often an inner loop has kept it
--- from being compiled.
---@type table<function, { first_row: integer, failures: integer }>
traces.anchors = {}

--- Every function in which a trace has begun, with how often it has been taken off the blacklist.
---@type table<function, integer>
local pardons = setmetatable({}, { __mode = "k" })

--- Of the driver at whose loop the trace that is being recorded began.
local anchor

---@param event string
---@param fn function in which the trace begins, or fails
---@param position integer in its bytecode
---@param number any at the start, that of the parent trace; at a failure, why
---@param detail any
local function note(event, _, fn, position, number, detail)
    if event == "start" then
        pardons[fn] = pardons[fn] or 0
        anchor = not number and position > 0 and traces.anchors[fn]
    elseif event ~= "abort" then
        return
    elseif anchor and (number == INNER_LOOP or number == UNROLLED_TOO_FAR) then
        anchor.failures = anchor.failures + 1
        anchor.first_row = anchor.failures >= FAILURES_TO_ANCHOR and -EMPTY_TURNS or 0
    elseif number ~= BLACKLISTED then
        slow.note_failure(fn, number, detail)
    elseif (pardons[fn] or MOST_PARDONS) < MOST_PARDONS then
        pardons[fn] = pardons[fn] + 1
        jit.on(fn)
    end
end

local watching = false

function traces.watch()
    if not watching then
        watching = true
        rawget(jit, "attach")(note, "trace")
    end
end

--- Drops all compiled code and the blacklist. Which traces form is partly chance, so they may now do better.
function traces.start_afresh()
    jit.flush()
    for fn in pairs(pardons) do
        pardons[fn] = 0
        jit.on(fn)
    end
    slow.forget_failures()
end

return traces
