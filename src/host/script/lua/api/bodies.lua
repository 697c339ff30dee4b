-- Calls on one body. Each also takes any collider that is part of it.
local arguments = require "arguments"
local c = require "generated.c"
local marshal = require "marshal"
local native = require "native"
local observe = require "systems.observe"
local types = require "data.types"
local vm = require "vm"

---@class td
local td = require "td"

local state = vm.state
local COLLIDER, VELOCITY = assert(types.find("td.Collider")).id, assert(types.find("td.Velocity")).id
local mass, impulse_in, point_in = c.td_Mass(), c.new("td_Vec2"), c.new("td_Vec2")

---@param body any
---@param where string
---@return integer
local function body_of(body, where)
    if observe.enabled then observe.note("read", COLLIDER) end
    return (arguments.entity(body, where, "body"))
end

---@param done boolean
---@return boolean
local function changed(done)
    if not done then vm.raise() end
    vm.check()
    if observe.enabled then observe.note("write", VELOCITY) end
    return true
end

--- What a body weighs, or would if it were dynamic. A system that declares its access needs `td.Collider` in
--- `reads`, for this and the next three.
---@param body td.Entity
---@return td.Mass
function td.body_mass(body)
    if not native.td_body_mass(state.world, body_of(body, "td.body_mass"), mass) then vm.raise() end
    vm.check()
    return { mass = mass.mass, inertia = mass.inertia, centre = marshal.get_vec2(mass.centre) }
end

--- False also for anything that is no body. The view may ask too.
---@param body td.Entity?
---@return boolean
function td.body_asleep(body)
    local asleep = native.td_body_asleep(state.world, body_of(body, "td.body_asleep"))
    vm.check()
    return asleep
end

--- Changes a dynamic body's velocity by a blow. The system must run alone, or have `td.Velocity` in `writes`.
---@param body td.Entity
---@param impulse td.Vec2 newton seconds
---@param point td.Vec2 in the world
---@return boolean done False if the entity is dead.
function td.body_push(body, impulse, point)
    local where = "td.body_push"
    body = body_of(body, where)
    marshal.put_vec2(impulse_in, impulse, where, "impulse")
    marshal.put_vec2(point_in, point, where, "point")
    return td.alive(body) and changed(native.tdi_lua_body_push(state.world, body, impulse_in, point_in))
end

--- Wakes a body, and all that sleep with it. Any change to its components does that too.
---@param body td.Entity
---@return boolean done False if the entity is dead.
function td.body_wake(body)
    body = body_of(body, "td.body_wake")
    return td.alive(body) and changed(native.td_body_wake(state.world, body))
end
