-- Entities as the view sees them: where they are between ticks, and what only the view knows of them.
local arguments = require "arguments"
local calls = require "view.calls"
local ffi = require "ffi"
local frame = require "view.frame"
local memory = require "view.memory"
local native = require "native"
local td = require "td"
local vectors = require "vectors"
local vm = require "vm"

local handle, numbers, refuse, entity_of = vm.handle, calls.numbers, calls.refuse, arguments.entity
local vec2, vec3, read_pose = vectors.vec2, vectors.vec3, native.tdi_view_pose

--- Where an entity is in the world for this frame: between its last two ticks, so that it moves smoothly at
--- any frame rate. Nil if it is dead or has no `td.Transform`.
---@param e integer?
---@return td.Vec2? position
---@return number? angle
---@return td.Vec2? scale
function td.pose(e)
    local found = read_pose(handle, entity_of(e, "td.pose", "e"), false, numbers)
    if found < 0 then refuse("td.pose") end
    if found == 0 then return nil end
    return vec2(numbers[0], numbers[1]), numbers[2], (vec2(numbers[3], numbers[4]))
end

--- Like `td.pose`, for a `td.Transform3`.
---@param e integer?
---@return td.Vec3? position
---@return td.Quat? rotation
---@return td.Vec3? scale
function td.pose3(e)
    local found = read_pose(handle, entity_of(e, "td.pose3", "e"), true, numbers)
    if found < 0 then refuse("td.pose3") end
    if found == 0 then return nil end
    return vec3(numbers[0], numbers[1], numbers[2]), vectors.quat(numbers[3], numbers[4], numbers[5], numbers[6]),
        (vec3(numbers[7], numbers[8], numbers[9]))
end

--- How far this frame is from the tick before the latest to the latest: 0 to 1.
---@return number
function td.alpha()
    return frame.now.alpha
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
---@param e integer? for nil, a table that is not kept
---@return table
function td.view_state(e)
    return e == nil and {} or memory.state_of(entity_of(e, "td.view_state", "e"))
end

--- How the view shows an entity's `td.Shape`. Assigning nil brings back a field's default.
---@class td.Look
---@field tint td.Paint? painted over the shape's colour, as strongly as its alpha says; default transparent
---@field offset td.Vec2? metres, added to the position
---@field scale (td.Vec2|number)? multiplies the transform's; reads as a vec2
---@field angle number? added to the transform's
---@field opacity number? 0 to 1; default 1
---@field hidden boolean?

local read_look, write_look = native.tdi_view_look, native.tdi_view_set_look
ffi.cdef [[
struct td_Look { float r, g, b, a, x, y, scale_x, scale_y, angle, opacity; bool hidden; };
struct td_look { double hidden_entity; };
]]

---@type any
local look = ffi.new("struct td_Look")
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
    if key == "tint" then return (vectors.colour(look.r, look.g, look.b, look.a)) end
    if key == "offset" then return (vec2(look.x, look.y)) end
    if key == "scale" then return (vec2(look.scale_x, look.scale_y)) end
    if key ~= "angle" and key ~= "opacity" and key ~= "hidden" then refuse_field(key) end
    return look[key]
end

---@param self any
---@param key any
---@param value any
local function set_field(self, key, value)
    read_look(handle, self.hidden_entity, look)
    if key == "tint" then
        local tint = arguments.colour(value or CLEAR, "td.look", key)
        look.r, look.g, look.b, look.a = tint.r, tint.g, tint.b, tint.a
    elseif key == "offset" then
        local offset = arguments.vec2(value or ZERO, "td.look", key)
        look.x, look.y = offset.x, offset.y
    elseif key == "scale" and (value == nil or type(value) == "number") then
        look.scale_x, look.scale_y = value or 1, value or 1
    elseif key == "scale" then
        local scale = arguments.vec2(value, "td.look", key)
        look.scale_x, look.scale_y = scale.x, scale.y
    elseif key == "angle" then
        look.angle = arguments.float(value or 0, "td.look", key)
    elseif key == "opacity" then
        look.opacity = arguments.float(value or 1, "td.look", key)
    elseif key == "hidden" then
        look.hidden = arguments.boolean(value or false, "td.look", key)
    else
        refuse_field(key)
    end
    if not write_look(handle, self.hidden_entity, look) then refuse("td.look") end
end

local Look = ffi.metatype("struct td_look", {
    __index = get_field,
    __newindex = set_field,
    __tostring = function() return "look" end,
})

--- Overrides how an entity's shape is drawn, as in `td.look(e).tint = "white"`, until it is set again or the
--- entity dies. Rules never see it. Set it before the frame's first drawing, or it shows a frame later.
---@param e integer? nil or a dead entity is no error, and changes nothing
---@return td.Look
function td.look(e)
    return (Look(entity_of(e, "td.look", "e")) --[[@as td.Look]])
end
