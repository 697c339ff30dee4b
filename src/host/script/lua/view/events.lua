-- Tells scripts of the events and removals of the ticks since the last frame.
local c = require "generated.c"
local ffi = require "ffi"
local hooks = require "view.hooks"
local native = require "native"
local refs = require "data.refs"
local vm = require "vm"

local handle, cast, bytes = vm.handle, ffi.cast, ffi.typeof("const uint8_t *")
local read_events, read_removals = native.tdi_view_events, native.tdi_view_removals

local events = {}

---@param info any the event's tdi.TypeInfo
---@param fn function
function events.listen(info, fn)
    hooks.add("event", "td.on", { info = info, fn = fn, log = c.td_Events(), next = 0 })
end

--- Calls a listener for its events of one tick.
---@param listener table
---@param tick number
---@return number next_tick in which it has any, or infinity
local function deliver_tick(listener, tick)
    local log, info, fn = listener.log, listener.info, listener.fn
    for i = listener.next, log.count - 1 do
        local own_tick = tonumber(log.ticks[i]) --[[@as number]]
        if own_tick > tick then
            return own_tick
        end
        listener.next = i + 1
        fn(refs.fixed(info, cast(bytes, log.values) + i * info.size), own_tick)
    end
    return math.huge
end

--- Tick by tick, so that the order does not depend on the frame rate.
function events.deliver()
    for _, listener in ipairs(hooks.event) do
        read_events(handle, listener.info.id, listener.log)
        listener.next = 0
    end
    local tick = 0
    while tick < math.huge do
        local next_tick = math.huge
        for _, listener in ipairs(hooks.event) do
            next_tick = math.min(next_tick, deliver_tick(listener, tick))
        end
        tick = next_tick
    end
end

local removals = c.td_Removals()

function events.deliver_removals()
    for _, listener in ipairs(hooks.removed) do
        local info, fn = listener.info, listener.fn
        read_removals(handle, info.id, removals)
        for i = 0, removals.count - 1 do
            fn(tonumber(removals.entities[i]), refs.fixed(info, cast(bytes, removals.values) + i * info.size))
        end
    end
end

return events
