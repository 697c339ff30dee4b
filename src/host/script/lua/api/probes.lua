-- Finding colliders.
local arguments = require "arguments"
local cursors = require "cursors"
local ffi = require "ffi"
local guards = require "guards"
local native = require "native"
local request = require "probe_request"
local vectors = require "vectors"
local vm = require "vm"

---@class td
local td = require "td"

local block, handle, spend, state, vec2 = request.block, vm.handle, guards.spend, vm.state, vectors.vec2
local probe, still_collides = native.tdi_lua_probe, native.tdi_lua_still_collides

local RAY, SHAPE, OVERLAP, CLOSEST = 0, 1, 2, 3
--- How many numbers C writes for each collider.
local STRIDE = 7
--- So that an endless loop of queries ends in good time. Each collider that is listed takes one more.
local QUERY_FUEL = 20

---@class td.ProbeShape A convex shape. A number also stands for a circle, and a vec2 for a box.
---@field radius? number Rounds it: a point into a circle, and a size of <0, y> into a capsule.
---@field size? td.Vec2 The full size of a box.
---@field points? td.Vec2[] In place of a size: the hull of up to 8 points.
---@field angle? number Radians, anticlockwise.

---@class td.ProbeFilter Which colliders count. A component also stands for `{ component = it }`.
---@field mask? number|string Those in one of these layers; default all.
---@field component? any Those that have it, or whose body has.
---@field sensors? boolean Sensors too; default false.

---@type any
local first_found = ffi.new("double[?]", STRIDE)

---@param numbers any
---@param at integer
---@return td.Entity collider
---@return td.Entity body
---@return td.Vec2 point
---@return td.Vec2 normal
---@return number distance
local function result(numbers, at)
    return numbers[at], numbers[at + 1], vec2(numbers[at + 2], numbers[at + 3]),
        vec2(numbers[at + 4], numbers[at + 5]), numbers[at + 6] + 0
end

---@param kind integer
---@return any ...
local function first(kind)
    local count = probe(handle, kind, block, first_found, 1)
    vm.check()
    spend(QUERY_FUEL)
    if count < 1 then return nil end
    local collider, body, point, normal, distance = result(first_found, 0)
    return collider, body, point, normal, distance
end

---@param key any
---@return any ...
local function step(key)
    local cursor = cursors.at(key)
    local index, count = cursor.index, cursor.count
    while cursor.epoch ~= state.epoch and index < count
        and not still_collides(handle, cursor.entities[index * STRIDE]) do
        index = index + 1
    end
    if index >= count then
        cursors.close(key, cursor)
        return nil
    end
    cursor.index = index + 1
    local collider, body, point, normal, distance = result(cursor.entities, index * STRIDE)
    return collider, body, point, normal, distance
end

--- For a list that has filled its cursor, and so may have been cut short.
---@param kind integer
---@param cursor tdi.Cursor
---@param room integer
---@return integer count
local function list_more(kind, cursor, room)
    local count
    repeat
        cursors.reserve(cursor, 2 * room * STRIDE)
        room = math.floor(cursor.capacity / STRIDE)
        count = probe(handle, kind, block, cursor.entities, room)
    until count < room
    return count
end

---@param kind integer
---@return any key
local function list(kind)
    local key, cursor = cursors.open()
    cursors.reserve(cursor, 8 * STRIDE)
    local room = math.floor(cursor.capacity / STRIDE)
    local count = probe(handle, kind, block, cursor.entities, room)
    if count == room then count = list_more(kind, cursor, room) end
    vm.check()
    spend(QUERY_FUEL + count)
    cursor.count, cursor.epoch = count, state.epoch
    return key
end

local filters = {}
for name in string.gmatch("cast_ray cast_ray_all cast_shape cast_shape_all overlap closest", "%S+") do
    filters[name] = request.filter_of("td." .. name)
end

--- The first collider that the line from `from` to `to` enters, or nil. It passes out of those that it starts
--- in, and through chains and one-way platforms from behind. Like all queries of colliders, it needs
--- `td.Collider` in `reads` if the system declares its access.
---@param from td.Vec2
---@param to td.Vec2
---@param filter? td.ProbeFilter|any
---@param except? td.Entity Is left out, with its descendants.
---@return td.Entity? collider
---@return td.Entity body That the collider is part of, or else the collider again.
---@return td.Vec2 point On the collider.
---@return td.Vec2 normal Out of the collider.
---@return number distance
function td.cast_ray(from, to, filter, except)
    request.from(from, "td.cast_ray", "from")
    request.to(to, "td.cast_ray")
    filters.cast_ray(filter, except)
    return first(RAY)
end

--- Loops over all the colliders that a line enters, the nearest first, with the values of `td.cast_ray`.
---@param from td.Vec2
---@param to td.Vec2
---@param filter? td.ProbeFilter|any
---@param except? td.Entity Is left out, with its descendants.
---@return fun(): td.Entity, td.Entity, td.Vec2, td.Vec2, number
function td.cast_ray_all(from, to, filter, except)
    request.from(from, "td.cast_ray_all", "from")
    request.to(to, "td.cast_ray_all")
    filters.cast_ray_all(filter, except)
    return step, list(RAY) ---@diagnostic disable-line: redundant-return-value
end

--- The first collider that a shape meets as it moves from `from` to `to`, or nil. One that it starts in is
--- found at distance 0 if it moves further in.
---@param from td.Vec2
---@param to td.Vec2
---@param shape td.ProbeShape|number|td.Vec2
---@param filter? td.ProbeFilter|any
---@param except? td.Entity Is left out, with its descendants.
---@return td.Entity? collider
---@return td.Entity body That the collider is part of, or else the collider again.
---@return td.Vec2 point On the collider.
---@return td.Vec2 normal Out of the collider.
---@return number distance
function td.cast_shape(from, to, shape, filter, except)
    request.from(from, "td.cast_shape", "from")
    request.to(to, "td.cast_shape")
    request.shape(shape, "td.cast_shape", true)
    filters.cast_shape(filter, except)
    return first(SHAPE)
end

--- Loops over all the colliders in a shape's way, the nearest first, with the values of `td.cast_shape`.
---@param from td.Vec2
---@param to td.Vec2
---@param shape td.ProbeShape|number|td.Vec2
---@param filter? td.ProbeFilter|any
---@param except? td.Entity Is left out, with its descendants.
---@return fun(): td.Entity, td.Entity, td.Vec2, td.Vec2, number
function td.cast_shape_all(from, to, shape, filter, except)
    request.from(from, "td.cast_shape_all", "from")
    request.to(to, "td.cast_shape_all")
    request.shape(shape, "td.cast_shape_all", true)
    filters.cast_shape_all(filter, except)
    return step, list(SHAPE) ---@diagnostic disable-line: redundant-return-value
end

--- Loops over the colliders that a point or a shape overlaps or touches, the deepest first:
--- `for collider, body in td.overlap(p, 2) do`. The values are those of `td.closest`. Like the other loops,
--- it skips any that have been despawned or switched off since it began.
---@param position td.Vec2
---@param shape? td.ProbeShape|number|td.Vec2 Nil is a point.
---@param filter? td.ProbeFilter|any
---@param except? td.Entity Is left out, with its descendants.
---@return fun(): td.Entity, td.Entity, td.Vec2, td.Vec2, number
function td.overlap(position, shape, filter, except)
    request.from(position, "td.overlap", "position")
    request.shape(shape, "td.overlap")
    filters.overlap(filter, except)
    return step, list(OVERLAP) ---@diagnostic disable-line: redundant-return-value
end

--- The collider whose surface is nearest to a point, if it is within `reach`; or nil. Inside one, the
--- distance is negative.
---@param position td.Vec2
---@param reach number It may be `math.huge`.
---@param filter? td.ProbeFilter|any
---@param except? td.Entity Is left out, with its descendants.
---@return td.Entity? collider
---@return td.Entity body That the collider is part of, or else the collider again.
---@return td.Vec2 point On the collider.
---@return td.Vec2 normal Out of the collider.
---@return number distance
function td.closest(position, reach, filter, except)
    request.from(position, "td.closest", "position")
    request.shape(nil, "td.closest")
    block.to_x = arguments.any_number(reach, "td.closest", "reach")
    filters.closest(filter, except)
    return first(CLOSEST)
end
