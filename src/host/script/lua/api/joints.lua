-- Making and measuring joints. The component itself is `td.Joint`.
local arguments = require "arguments"
local c = require "generated.c"
local marshal = require "marshal"
local native = require "native"
local observe = require "systems.observe"
local types = require "data.types"
local vm = require "vm"

---@class td
local td = require "td"

local get_vec2, put_vec2, next, state, type = marshal.get_vec2, marshal.put_vec2, next, vm.state, type

local TRANSFORM, JOINT = assert(types.find("td.Transform")).id, assert(types.find("td.Joint")).id

local KINDS = {}
for kind in string.gmatch("revolute distance prismatic weld wheel mouse", "%S+") do
    KINDS[kind] = c["TD_JOINT_" .. string.upper(kind)]
end

---@param value any
---@param where string
---@param name string
---@return integer
local function check_kind(value, where, name)
    return (arguments.choice(value, where, name, KINDS))
end

---@param value any
---@param where string
---@param name string
---@return number[]
local function check_vec2(value, where, name)
    value = arguments.vec2(value, where, name)
    return { value.x, value.y }
end

--- The fields of a joint, in a fixed order so that every VM finds the same mistake first.
local NAMES, CHECKS = {}, {}
for _, group in ipairs {
    { check_kind, "kind" },
    { arguments.entity, "a b" },
    { check_vec2, "anchor_a anchor_b axis" },
    { arguments.float, "base_angle rest lower upper motor_speed motor_force hertz damping_ratio" },
    { arguments.float, "break_force break_torque" },
    { arguments.boolean, "limit motor spring collide" },
} do
    for name in string.gmatch(group[2], "%S+") do
        NAMES[#NAMES + 1], CHECKS[name] = name, group[1]
    end
end

---@type any
local scratch

---Structs for C, which most games never need.
---@return any
local function get_scratch()
    scratch = scratch or {
        joint = c.new("td_Joint"),
        blank = c.new("td_Joint"),
        reading = c.new("td_JointReading"),
        point_a = c.new("td_Vec2"),
        point_b = c.new("td_Vec2"),
    }
    return scratch
end

---@param fields table
local function check_names(fields)
    for key in next, fields do
        if type(key) ~= "string" then
            vm.fail("td.joint_at: 'fields' has a key that is no name; expected the fields of td.Joint")
        end
    end
    for _, name in ipairs(vm.names(fields)) do
        if not CHECKS[name] then
            vm.fail("td.joint_at: td.Joint has no field %s%s", vm.show(name), vm.choices(name, NAMES))
        end
    end
end

---The value of a `td.Joint` that fits its ends as they stand now:
---`td.spawn { Joint = td.joint_at({ kind = "revolute", a = frame, b = door }, td.vec2(0, 1)) }`. It works out
---the anchors, `base_angle`, and the `rest` of a distance joint if that is left out. Reads `td.Transform`.
---@param fields table Those of `td.Joint`, but with `axis` in the world's frame.
---@param point_a td.Vec2 Where it is fixed to `a`, in the world.
---@param point_b? td.Vec2 Where it is fixed to `b`; by default the same point.
---@return table
function td.joint_at(fields, point_a, point_b)
    local where, memory = "td.joint_at", get_scratch()
    if vm.env.type(fields) ~= "table" then
        arguments.refuse(fields, where, "fields", 'a table such as { kind = "weld", a = one, b = other }')
    end
    local value = vm.env.td.copy(fields)
    check_names(value)
    memory.joint[0] = memory.blank[0]
    local joint = memory.joint[0]
    joint.axis.y = 1
    for _, name in ipairs(NAMES) do
        if value[name] ~= nil then joint[name] = CHECKS[name](value[name], where, name) end
    end
    put_vec2(memory.point_a, point_a, where, "point_a")
    put_vec2(memory.point_b, point_b == nil and point_a or point_b, where, "point_b")
    if observe.enabled then observe.note("read", TRANSFORM) end
    local ok = native.tdi_lua_joint_at(state.world, memory.joint, memory.point_a, memory.point_b)
    if not ok then vm.raise() end
    vm.check()
    value.anchor_a, value.anchor_b = get_vec2(joint.anchor_a), get_vec2(joint.anchor_b)
    value.axis, value.base_angle, value.rest = get_vec2(joint.axis), joint.base_angle, joint.rest
    return value
end

---Measures the joint that an entity has. Nil if it has none, as once it has broken, or if an end is gone.
---Reads `td.Joint` and `td.Transform`. The view gets it as of the latest tick.
---@param entity td.Entity?
---@return td.JointReading?
function td.joint_read(entity)
    local memory = get_scratch().reading
    entity = arguments.entity(entity, "td.joint_read", "entity")
    if observe.enabled then
        observe.note("read", JOINT)
        observe.note("read", TRANSFORM)
    end
    local found = native.td_joint_read(state.world, entity, memory)
    vm.check()
    if not found then return nil end
    local reading = memory[0]
    return {
        point_a = get_vec2(reading.point_a),
        point_b = get_vec2(reading.point_b),
        angle = reading.angle,
        translation = reading.translation,
        force = get_vec2(reading.force),
        torque = reading.torque,
    }
end
