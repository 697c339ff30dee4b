-- Checks the arguments of a physics query, and writes them where C reads them.
local arguments = require "arguments"
local expect = require "systems.expect"
local ffi = require "ffi"
local guards = require "guards"
local observe = require "systems.observe"
local targets = require "tween_targets"
local types = require "data.types"
local vectors = require "vectors"
local vm = require "vm"

local any_number, istype, rawget, type, vec2 = arguments.any_number, ffi.istype, rawget, type, vectors.vec2

local MAX_POINTS = 8
local COLLIDER = assert(types.find("td.Collider")).id
local ALL_LAYERS = ffi.cast("uint64_t", -1LL)
local FILTER_KEYS = { mask = 1, component = 1, sensors = 1 }
local SHAPE_KEYS = { radius = 1, size = 1, angle = 1, points = 1 }

--- As `Request` in vm/probes.c.
---@type any
local block = ffi.new [[struct {
    uint64_t mask;
    double except;
    float x, y, to_x, to_y, width, height, points[16], angle, radius;
    int32_t point_count, component;
    bool sensors;
}]]

local request = { block = block }

--- The tables whose keys have passed, so that a constant one needs no loop.
local passed = {
    filter = setmetatable({}, { __mode = "k" }),
    shape = setmetatable({}, { __mode = "k" }),
}

---@param fields table
---@param where string
---@param name string
---@param keys table<string, integer>
local function check_keys(fields, where, name, keys)
    local unknown = targets.unknown_key(fields, keys)
    if unknown == "except" then
        vm.fail("%s: the entity to leave out is the argument after the filter, not a field", where)
    elseif unknown ~= nil then
        vm.fail("%s: a %s has no field %s%s", where, name, vm.show(unknown),
            vm.choices(unknown, vm.names(keys)))
    end
    passed[name][fields] = guards.is_frozen(fields) or nil
end

---@param point any
---@param where string
---@param name string
function request.from(point, where, name)
    point = arguments.vec2(point, where, name)
    block.x, block.y = point.x, point.y
end

---@param point any
---@param where string
function request.to(point, where)
    point = arguments.vec2(point, where, "to")
    block.to_x, block.to_y = point.x, point.y
end

---@param points any
---@param where string
local function set_points(points, where)
    local count = type(points) == "table" and guards.length(points) or 0
    if count < 1 or count > MAX_POINTS then
        arguments.refuse(points, where, "shape.points", "a list of 1 to 8 vec2")
    end
    for i = 1, count do
        local point = arguments.vec2(rawget(points, i), where, "each of shape.points")
        block.points[2 * i - 2], block.points[2 * i - 1] = point.x, point.y
    end
    block.point_count = count
end

---@param shape any
---@param where string
---@param needed? boolean Otherwise nil is a point.
function request.shape(shape, where, needed)
    block.radius, block.width, block.height, block.angle, block.point_count = 0, 0, 0, 0, 0
    if type(shape) == "number" then
        block.radius = shape
    elseif istype(vec2, shape) then
        block.width, block.height = shape.x, shape.y
    elseif type(shape) == "table" and not types.of(shape) then
        if not passed.shape[shape] then check_keys(shape, where, "shape", SHAPE_KEYS) end
        local radius, angle = rawget(shape, "radius"), rawget(shape, "angle")
        local size, points = rawget(shape, "size"), rawget(shape, "points")
        if radius ~= nil then block.radius = any_number(radius, where, "shape.radius") end
        if angle ~= nil then block.angle = any_number(angle, where, "shape.angle") end
        if size ~= nil then
            size = arguments.vec2(size, where, "shape.size")
            block.width, block.height = size.x, size.y
        end
        if points ~= nil then set_points(points, where) end
    elseif shape ~= nil or needed then
        arguments.refuse(shape, where, "shape",
            "a radius, the size of a box, or a table such as { radius = 1 }")
    end
end

--- Gives what takes the filter and the entity to leave out for one function.
---@param where string
---@return fun(filter: any, except: any)
function request.filter_of(where)
    local component_of = expect.checker(where, "component")
    return function(filter, except)
        block.mask, block.component, block.sensors = ALL_LAYERS, 0, false
        block.except = arguments.entity(except, where, "except")
        if observe.enabled then observe.note("read", COLLIDER) end
        if filter == nil then
            return
        elseif types.of(filter) then
            block.component = component_of(filter).id
            return
        elseif type(filter) ~= "table" then
            arguments.refuse(filter, where, "filter", "nil, a component, or a table such as { mask = 1 }")
        end
        if not passed.filter[filter] then check_keys(filter, where, "filter", FILTER_KEYS) end
        local mask, component = rawget(filter, "mask"), rawget(filter, "component")
        local sensors = rawget(filter, "sensors")
        if mask ~= nil then block.mask = arguments.layers(mask, where, "filter.mask") end
        if component ~= nil then block.component = component_of(component).id end
        if sensors ~= nil then block.sensors = arguments.boolean(sensors, where, "filter.sensors") end
    end
end

return request
