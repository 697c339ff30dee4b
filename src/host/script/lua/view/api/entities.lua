-- Entities as the view sees them: where they are between ticks, and what only the view knows of them.
local arguments = require "arguments"
local c = require "generated.c"
local calls = require "view.calls"
local ffi = require "ffi"
local frame = require "view.frame"
local memory = require "view.memory"
local native = require "native"
local td = require "td"
local vectors = require "vectors"
local vm = require "vm"

local handle, refuse, entity_of = vm.handle, calls.refuse, arguments.entity
local vec2, vec3, now = vectors.vec2, vectors.vec3, frame.now
local learn_poses, read_known_poses = native.tdi_view_learn_poses, native.tdi_view_known_poses

ffi.cdef "struct tdi_KnownPose { double entity, frame; float x, y, angle, scale_x, scale_y; };"

--- Poses are worked out many at a time, and read without calling C: view/queue.lua says why.
local known, cast, poses_type = c.td_Array(), ffi.cast, ffi.typeof("const struct tdi_KnownPose *")
--- A handle's low bits are its slot.
local SLOTS = 2 ^ 32
--- Editors are told that there is always a pose, or each use in a query would be flagged.
---@type any
local NOTHING = nil

--- Where an entity is in the world for this frame: between its last two ticks, so that it moves smoothly at
--- any frame rate. Nil if it is dead or has no `td.Transform`.
---@param e td.Entity?
---@return td.Vec2 position
---@return number angle
---@return td.Vec2 scale
function td.pose(e)
    e = entity_of(e, "td.pose", "e")
    local slot = e % SLOTS
    ---@type any
    local pose = slot < known.count and cast(poses_type, known.items)[slot]
    if not (pose and pose.entity == e and pose.frame == now.number) then
        local found = learn_poses(handle, e, now.number)
        if found < 0 then refuse("td.pose") end
        if found == 0 then return NOTHING, NOTHING, NOTHING end
        read_known_poses(handle, known)
        pose = cast(poses_type, known.items)[slot]
    end
    return vec2(pose.x, pose.y), pose.angle, (vec2(pose.scale_x, pose.scale_y))
end

local pose3 = c.td_Transform3()

--- Like `td.pose`, for a `td.Transform3`.
---@param e td.Entity?
---@return td.Vec3 position
---@return td.Quat rotation
---@return td.Vec3 scale
function td.pose3(e)
    local found = native.tdi_view_pose3(handle, entity_of(e, "td.pose3", "e"), pose3)
    if found < 0 then refuse("td.pose3") end
    if found == 0 then return NOTHING, NOTHING, NOTHING end
    local at, turn, scale = pose3.position, pose3.rotation, pose3.scale
    local rotation = vectors.quat(turn.x, turn.y, turn.z, turn.w)
    return vec3(at.x, at.y, at.z), rotation, vec3(scale.x, scale.y, scale.z)
end

--- How far this frame is from the tick before the latest to the latest: 0 to 1.
---@return number
function td.alpha()
    return now.alpha
end

---@param previous boolean
local function read_previous(previous)
    if not native.tdi_view_read_previous(handle, previous) then refuse("td.previous") end
    frame.in_previous = previous
end

---@param was_in_previous boolean
---@param ok boolean
---@param ... any
---@return any ...
local function come_back(was_in_previous, ok, ...)
    read_previous(was_in_previous)
    if not ok then error((...), 0) end
    return ...
end

--- Calls `fn(...)` while the world reads as it did one tick earlier, and returns its results. With
--- `td.alpha`, this smooths any value.
---@param fn function it should return numbers, vectors or copies, and no references
---@param ... any
---@return any ...
function td.previous(fn, ...)
    if type(fn) ~= "function" then arguments.refuse(fn, "td.previous", "fn", "a function") end
    local was_in_previous = frame.in_previous
    read_previous(true)
    return come_back(was_in_previous, pcall(fn, ...))
end

--- A table for the view's own notes on an entity, such as a timer or a trail. It is the same table in every
--- frame, until the end of the frame that first shows the entity dead.
---@param e td.Entity? for nil, a table that is not kept
---@return table
function td.view_state(e)
    return e == nil and {} or memory.state_of(entity_of(e, "td.view_state", "e"))
end

--- How the view shows an entity's `td.Shape`. Assigning nil brings back a field's default.
---@class td.Look
---@field tint td.ColourLike? painted over the shape's colour, as strongly as its alpha says
---@field offset td.Vec2? metres, added to the position
---@field scale (td.Vec2|number)? multiplies the transform's; reads as a vec2
---@field angle number? added to the transform's
---@field opacity number? 0 to 1; default 1
---@field hidden boolean?

ffi.cdef "struct td_look { double hidden_entity; };"

local look = c.td_Look()
local look_tint, look_offset, look_scale = look.tint, look.offset, look.scale
local read_look, write_look = native.tdi_view_look, native.tdi_view_set_look
local KIND = { name = "look", lua_type = "userdata" }
local FIELDS = { "tint", "offset", "scale", "angle", "opacity", "hidden" }
local CLEAR, ZERO = vectors.colour(0, 0, 0, 0), vec2(0, 0)

---@param key any
local function refuse_field(key)
    vm.fail("a look has no field %s%s", vm.show(key), vm.choices(key, FIELDS))
end

---@param self any
---@param key any
---@return any
local function get_field(self, key)
    if key == "hidden_kind" then return KIND end
    read_look(handle, self.hidden_entity, look)
    if key == "tint" then return (vectors.colour(look_tint.r, look_tint.g, look_tint.b, look_tint.a)) end
    if key == "offset" then return (vec2(look_offset.x, look_offset.y)) end
    if key == "scale" then return (vec2(look_scale.x, look_scale.y)) end
    if key ~= "angle" and key ~= "opacity" and key ~= "hidden" then refuse_field(key) end
    return look[key]
end

---@param key any
---@param value any
---@return any, number?, number?, number? parts
local function parts_of(key, value)
    if key == "tint" then
        local tint = arguments.colour(value or CLEAR, "td.look", key)
        return tint.r, tint.g, tint.b, tint.a
    elseif key == "scale" and (value == nil or type(value) == "number") then
        return value or 1, value or 1
    elseif key == "scale" or key == "offset" then
        local vector = arguments.vec2(value or ZERO, "td.look", key)
        return vector.x, vector.y
    elseif key == "angle" or key == "opacity" then
        return (arguments.float(value or key == "angle" and 0 or 1, "td.look", key))
    elseif key ~= "hidden" then
        refuse_field(key)
    end
    return (arguments.boolean(value or false, "td.look", key))
end

---@param self any
---@param key any
---@param value any
local function set_field(self, key, value)
    local entity, first, second, third, fourth = self.hidden_entity, parts_of(key, value)
    read_look(handle, entity, look)
    if key == "tint" then
        look_tint.r, look_tint.g, look_tint.b, look_tint.a = first, second, third, fourth
    elseif second then
        local vector = key == "offset" and look_offset or look_scale
        vector.x, vector.y = first, second
    else
        look[key] = first
    end
    if not write_look(handle, entity, look) then refuse("td.look") end
end

local Look = ffi.metatype("struct td_look", {
    __index = get_field,
    __newindex = set_field,
    __tostring = function() return "look" end,
})

--- Overrides how an entity is drawn, as in `td.look(e).tint = "white"`, until it is set again or the
--- entity dies. Rules never see it. Set it before the frame's first drawing, or it shows a frame later.
---@param e td.Entity? nil or a dead entity is no error, and changes nothing
---@return td.Look
function td.look(e)
    return (Look(entity_of(e, "td.look", "e")) --[[@as td.Look]])
end
