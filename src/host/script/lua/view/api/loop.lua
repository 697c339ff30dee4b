-- The devices and the loop. None of this changes what a tick computes.
local arguments = require "arguments"
local c = require "generated.c"
local calls = require "view.calls"
local ffi = require "ffi"
local native = require "native"
local td = require "td"
local vectors = require "vectors"
local vm = require "vm"

local handle, numbers, refuse, engine = vm.handle, calls.numbers, calls.refuse, native.tdi_view_engine

local MAX_PLAYERS, MAX_INT, TICK_TIMES = c.TD_MAX_PLAYERS, 2 ^ 31 - 1, c.TD_TICK_TIMES

---@type table<string, integer>
local keys, schedules = {}, {}
for number = 0, math.huge do
    local name = native.tdi_view_schedule_name(number)
    if name == nil then break end
    schedules[ffi.string(name)] = number
end

---@param name any
---@param where string
---@return integer
local function key_of(name, where)
    local key = keys[name]
    if not key then
        key = native.tdi_view_key(arguments.text(name, where, "key"))
        if key == 0 then refuse(where) end
        keys[name] = key
    end
    return key
end

---@param player any
---@param where string
---@return integer
local function slot_of(player, where)
    return arguments.integer(player, where, "player", 1, MAX_PLAYERS) - 1
end

--- Whether a key or mouse button is held. This is for the view's own use; rules read `td.input`.
---@param key string as in game.json: "a", "space", "left_shift", "mouse_left"
---@return boolean
function td.key_down(key)
    return (native.tdi_view_key_down(handle, key_of(key, "td.key_down")))
end

--- How often a key has gone down since the last frame.
---@param key string
---@return integer
function td.key_presses(key)
    return (native.tdi_view_key_presses(handle, key_of(key, "td.key_presses")))
end

--- Whether a key has gone down since the last frame.
---@param key string
---@return boolean
function td.key_pressed(key)
    return native.tdi_view_key_presses(handle, key_of(key, "td.key_pressed")) > 0
end

--- The pointer, in screen units. `td.to_world` gives its place in the world.
---@return td.Vec2
function td.pointer()
    native.tdi_view_pointer(handle, numbers)
    return (vectors.vec2(numbers[0], numbers[1]))
end

--- The wheel's notches since the last frame. Positive is away from the player.
---@return number
function td.wheel()
    return (native.td_engine_wheel(engine(handle)))
end

--- Has a key push one of a player's actions.
---@param player integer
---@param action string
---@param key string
---@param push? td.Vec2 default <1, 0>, as for a button
function td.bind(player, action, key, push)
    local where = "td.bind"
    push = arguments.vec2(push or vectors.vec2(1, 0), where, "push")
    local slot, name = slot_of(player, where), arguments.text(action, where, "action")
    if not native.tdi_view_bind(handle, slot, name, key_of(key, where), push.x, push.y) then
        refuse(where)
    end
end

--- Removes all keys from one of a player's actions.
---@param player integer
---@param action string
function td.unbind(player, action)
    local where = "td.unbind"
    local slot, name = slot_of(player, where), arguments.text(action, where, "action")
    if not native.td_engine_unbind(engine(handle), slot, name) then refuse(where) end
end

--- Sets the heading that rules read in a player's input.
---@param player integer
---@param heading number radians
function td.set_heading(player, heading)
    local where = "td.set_heading"
    local slot, angle = slot_of(player, where), arguments.float(heading, where, "heading")
    if not native.td_engine_set_heading(engine(handle), slot, angle) then refuse(where) end
end

--- Stops or starts the ticks. Frames go on.
---@param paused boolean
function td.set_paused(paused)
    local where = "td.set_paused"
    paused = arguments.boolean(paused, where, "paused")
    if not native.td_engine_set_paused(engine(handle), paused) then refuse(where) end
end

--- Whether the ticks are stopped.
---@return boolean
function td.paused()
    return (native.td_engine_paused(engine(handle)))
end

--- Pauses, and runs one tick in the next frame.
function td.single_step()
    if not native.td_engine_single_step(engine(handle)) then refuse("td.single_step") end
end

--- Has ticks come this many times as often.
---@param speed number 0.001 to 64
function td.set_speed(speed)
    local where = "td.set_speed"
    if not native.td_engine_set_speed(engine(handle), arguments.number(speed, where, "speed")) then
        refuse(where)
    end
end

--- What `td.set_speed` last set; at first 1.
---@return number
function td.speed()
    return (native.td_engine_speed(engine(handle)))
end

--- Limits the frames a second.
---@param frames integer 10 to 1000, or 0 for any number
function td.set_frame_cap(frames)
    local where = "td.set_frame_cap"
    frames = arguments.integer(frames, where, "frames", 0, MAX_INT)
    if not native.td_engine_set_frame_cap(engine(handle), frames) then refuse(where) end
end

--- Says how ticks are spread over threads.
---@param schedule "graph"|"single"|"fork-join"|"pinned"
---@param threads? integer default one a core
function td.set_schedule(schedule, threads)
    local where = "td.set_schedule"
    if not native.tdi_view_set_schedule(handle, arguments.choice(schedule, where, "schedule", schedules),
            arguments.integer(threads or 0, where, "threads", 0, MAX_INT)) then
        refuse(where)
    end
end

--- How ticks are spread over threads.
---@return string schedule
---@return integer threads
function td.schedule()
    return ffi.string(native.tdi_view_schedule_name(native.tdi_view_schedule(handle))),
        native.td_engine_threads(engine(handle))
end

---@type any
local seconds = ffi.new("float[?]", TICK_TIMES)

--- The real seconds that each of the latest ticks took, oldest first: at most 256.
---@return number[]
function td.tick_times()
    local times = {}
    for i = 1, native.td_engine_tick_times(engine(handle), seconds, TICK_TIMES) do
        times[i] = seconds[i - 1]
    end
    return times
end

local digits = ffi.new("char[17]")

--- Has the world hashed for the next frame, and gives this frame's hash if the last frame asked for one.
---@return string? hash 16 hexadecimal digits
function td.ask_hash()
    if not native.td_engine_ask_hash(engine(handle)) then refuse("td.ask_hash") end
    return native.tdi_view_hash(handle, digits) and ffi.string(digits) or nil
end

--- The message of the failure that has paused the game, or nil.
---@return string?
function td.failure()
    local message = native.td_engine_failure(engine(handle))
    return message ~= nil and ffi.string(message) or nil
end
