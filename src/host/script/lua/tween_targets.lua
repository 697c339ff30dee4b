-- Turns the table that td.tween takes into paths and numbers, in the order of the type's fields.
local arguments = require "arguments"
local ffi = require "ffi"
local vm = require "vm"

local next, rawget, type = next, rawget, type

local NUMBERS = { i8 = true, u8 = true, i16 = true, u16 = true, i32 = true, u32 = true, i64 = true,
    u64 = true, f32 = true, f64 = true }

local targets = {}

--- A field, or a whole type.
---@class tdi.TweenNode
---@field name string
---@field path string
---@field label string
---@field info tdi.TypeInfo
---@field fields tdi.TweenNode[]? made when first needed
---@field names table<string, integer>

--- One list serves every call.
---@class tdi.TweenTargets
---@field count integer
---@field paths string[]
---@field parts any[] double[4] each
local list = { count = 0, paths = {}, parts = {} }

--- A key of `given` that `known` lacks: the first as messages show them, so that every VM says the same.
---@param given table
---@param known table
---@return any
function targets.unknown_key(given, known)
    local first
    for key in next, given do
        if not known[key] and (first == nil or vm.show(key) < vm.show(first)) then
            first = key
        end
    end
    return first
end

---@param node tdi.TweenNode
---@return tdi.TweenNode[]
local function make_fields(node)
    local fields = {}
    for i, field in ipairs(node.info.fields) do
        node.names[field.name] = i
        fields[i] = { name = field.name, path = node.path .. (node.path == "" and "" or ".") .. field.name,
            label = node.label .. "." .. field.name, info = field.type, names = {} }
    end
    node.fields = fields
    return fields
end

---@param node tdi.TweenNode
---@param x number
---@param y number
---@param z number
---@param w number
local function add(node, x, y, z, w)
    local count = list.count + 1
    local parts = list.parts[count] or ffi.new("double[4]")
    parts[0], parts[1], parts[2], parts[3] = x + 0, y + 0, z + 0, w + 0
    list.count, list.paths[count], list.parts[count] = count, node.path, parts
end

---@param node tdi.TweenNode
---@param value any
local function add_value(node, value)
    local name, label = node.info.name, node.label
    if name == "vec2" then
        value = arguments.vec2(value, "td.tween", label)
        add(node, value.x, value.y, 0, 0)
    elseif name == "vec3" then
        value = arguments.vec3(value, "td.tween", label)
        add(node, value.x, value.y, value.z, 0)
    elseif name == "vec4" then
        value = arguments.vec4(value, "td.tween", label)
        add(node, value.x, value.y, value.z, value.w)
    elseif name == "colour" then
        value = arguments.colour(value, "td.tween", label)
        add(node, value.r, value.g, value.b, value.a)
    elseif NUMBERS[name] then
        add(node, arguments.number(value, "td.tween", label), 0, 0, 0)
    else
        vm.fail("td.tween: %s is of the type %s; expected a number, vector or colour%s", label,
            node.info.label, node.info.kind == "record" and ", or a table of its fields" or "")
    end
end

---@param info tdi.TypeInfo
---@return boolean
local function has_parts(info)
    return info.kind == "record" or info.kind == "vector" and info.name ~= "quat"
end

---@param node tdi.TweenNode
---@param given table
local function add_fields(node, given)
    local fields = node.fields or make_fields(node)
    local unknown = targets.unknown_key(given, node.names)
    if unknown ~= nil then
        local is_path = type(unknown) == "string" and string.find(unknown, ".", 1, true)
        local advice = is_path and "; write a part as in { position = { x = 3 } }"
            or vm.choices(unknown, vm.names(node.names))
        vm.fail("td.tween: %s has no field %s%s", node.label, vm.show(unknown), advice)
    end
    for i = 1, #fields do
        local field = fields[i]
        local value = rawget(given, field.name)
        if type(value) == "table" and rawget(value, 1) == nil and has_parts(field.info) then
            add_fields(field, value)
        elseif value ~= nil then
            add_value(field, value)
        end
    end
end

---@type table<tdi.TypeInfo, tdi.TweenNode>
local roots = {}

--- The result lasts until the next call.
---@param info tdi.TypeInfo
---@param fields any
---@return tdi.TweenTargets
function targets.of(info, fields)
    if type(fields) ~= "table" then arguments.refuse(fields, "td.tween", "fields", "a table of targets") end
    local root = roots[info] or { name = info.name, path = "", label = info.name, info = info, names = {} }
    roots[info], list.count = root, 0
    add_fields(root, fields)
    if list.count == 0 then
        vm.fail("td.tween: the table names no field of %s; is a target nil?", info.name)
    end
    return list
end

return targets
