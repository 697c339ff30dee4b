-- The types of fields, for where an example cannot say enough.
local arguments = require "arguments"
local declare = require "data.declare"
local defs = require "data.defs"
local ids = require "data.ids"
local native = require "native"
local td = require "td"
local vm = require "vm"

local MAX_ELEMENTS = 2 ^ 26

--- The type and default of a field. It is `any` to the editor, so that the field can be used as its value.
---@alias td.FieldType any

--- Stands for a text, and is equal to it. Rules cannot get the text back.
---@class td.StringIdValue

--- Limits, both inclusive. Every store is checked against them.
---@class td.Limits
---@field min? number
---@field max? number

---@param name string
---@param initial any
---@param limits any
---@return td.FieldType
local function number_type(name, initial, limits)
    if type(limits) == "nil" then
        return (declare.stated(declare.simple_types[name], initial or 0))
    elseif type(limits) ~= "table" or type(limits[1]) ~= "nil" then
        vm.fail("td.%s: the limits are %s; expected the like of { min = 0, max = 9 }", name, vm.show(limits))
    end
    for _, key in ipairs(vm.names(limits)) do
        if key ~= "min" and key ~= "max" then
            vm.fail("td.%s has no limit %s%s", name, vm.show(key), vm.choices(key, { "min", "max" }))
        end
    end
    local least, most = limits.min or -math.huge, limits.max or math.huge
    if not (type(least) == "number" and type(most) == "number" and least <= most) then
        vm.fail("td.%s: the limits are %s and %s; expected numbers, with min no more than max", name,
            vm.show(least), vm.show(most))
    end
    return (declare.stated(declare.simple_types[name], initial or math.max(least, math.min(most, 0)),
        { least = least, most = most }))
end

--- A whole number from -128 to 127.
---@param initial? integer
---@param limits? td.Limits
---@return td.FieldType
function td.i8(initial, limits)
    return (number_type("i8", initial, limits))
end

--- A whole number from 0 to 255.
---@param initial? integer
---@param limits? td.Limits
---@return td.FieldType
function td.u8(initial, limits)
    return (number_type("u8", initial, limits))
end

--- A whole number from -32,768 to 32,767.
---@param initial? integer
---@param limits? td.Limits
---@return td.FieldType
function td.i16(initial, limits)
    return (number_type("i16", initial, limits))
end

--- A whole number from 0 to 65,535.
---@param initial? integer
---@param limits? td.Limits
---@return td.FieldType
function td.u16(initial, limits)
    return (number_type("u16", initial, limits))
end

--- A whole number from -2^31 to 2^31 - 1.
---@param initial? integer
---@param limits? td.Limits
---@return td.FieldType
function td.i32(initial, limits)
    return (number_type("i32", initial, limits))
end

--- A whole number from 0 to 2^32 - 1.
---@param initial? integer
---@param limits? td.Limits
---@return td.FieldType
function td.u32(initial, limits)
    return (number_type("u32", initial, limits))
end

--- A whole number of 64 bits. Beyond 2^53 either way it reads as a string: "0x" and 16 digits.
---@param initial? integer|string
---@param limits? td.Limits
---@return td.FieldType
function td.i64(initial, limits)
    return (number_type("i64", initial, limits))
end

--- A whole number from 0 to 2^64 - 1. Beyond 2^53 it reads as a string: "0x" and 16 digits.
---@param initial? integer|string
---@param limits? td.Limits
---@return td.FieldType
function td.u64(initial, limits)
    return (number_type("u64", initial, limits))
end

--- A number of 4 bytes, good for 7 digits. One that holds 0.1 is not equal to `0.1`.
---@param initial? number
---@param limits? td.Limits
---@return td.FieldType
function td.f32(initial, limits)
    return (number_type("f32", initial, limits))
end

--- A number as Lua has them. A bare number as an example is one too.
---@param initial? number
---@param limits? td.Limits
---@return td.FieldType
function td.f64(initial, limits)
    return (number_type("f64", initial, limits))
end

--- A boolean.
---@param initial? boolean
---@return td.FieldType
function td.bool(initial)
    return (declare.stated(declare.simple_types.bool, initial or false))
end

--- A string of any bytes.
---@param initial? string
---@return td.FieldType
function td.string(initial)
    return (declare.stated(declare.simple_types.text, initial or ""))
end

--- A string id: 8 bytes that stand for a text. It takes strings, and reads as a value that `==` compares with
--- strings and other ids.
---@param initial? string
---@return td.FieldType
function td.string_id(initial)
    return (declare.stated(declare.simple_types.string_id, initial or ""))
end

--- The value that a string id field reads as when it holds this text, for use as a key of a table.
---@param text string
---@return td.StringIdValue
function td.id(text)
    return (ids.of_number(ids.number_of(arguments.text(text, "td.id", "text")) --[[@as number]]))
end

--- An entity. It reads as nil while it is null or dead.
---@return td.FieldType
function td.entity()
    return (declare.stated(declare.simple_types.entity))
end

--- An asset, or nil. It takes a path and reads as one, but holds the id, so it follows a file that moves.
---@param initial? string such as "assets/hero.png"
---@return td.FieldType
function td.asset(initial)
    return (declare.stated(declare.simple_types.asset, initial))
end

--- Any plain value: nil, a boolean, number, string, vector or entry of `td.defs`, or a table of those without
--- cycles. It starts as an empty table. It is slow, and meant for prototypes and quest flags.
---@param initial? any
---@return td.FieldType
function td.any(initial)
    return (declare.field_type(function(site)
        return (declare.with_default(site, declare.any_type(), nil, initial))
    end, initial))
end

--- One entry of `td.defs`, or nil. It is stored by name, and takes an entry or its key.
---@param entries table<string, table>
---@param initial? table|string
---@return td.FieldType
function td.ref(entries, initial)
    if not defs.names[entries] then
        vm.fail("td.ref: the definitions are %s; expected what td.defs() returned", vm.show(entries))
    end
    return (declare.field_type(function(site)
        return (declare.ref(site, entries, initial))
    end, initial))
end

--- A value or nil.
---@param value any an example or a type
---@param initial? any nil by default
---@return td.FieldType
function td.optional_of(value, initial)
    return (declare.field_type(function(site)
        local inner = declare.resolve(value, declare.within(site))
        local info = inner.info.kind == "optional" and inner.info
            or declare.made(native.td_optional_of(vm.owner, inner.info.id), site)
        return (declare.with_default(site, info, inner.range, initial))
    end, initial))
end

--- A list, indexed from 1.
---@param element any an example or a type
---@param initial? any[] empty by default
---@return td.FieldType
function td.list_of(element, initial)
    return (declare.field_type(function(site)
        local inner = declare.resolve(element, declare.within(site, true))
        local info = declare.made(native.td_list_of(vm.owner, inner.info.id), site)
        return (declare.with_default(site, info, inner.range, initial))
    end, initial or {}))
end

--- The text form of `count` elements.
---@param text string
---@param count integer
---@return string
local function repeated(text, count)
    return "[" .. string.rep(text, count, ", ") .. "]"
end

--- A fixed number of elements, indexed from 1. They lie in the value itself.
---@param element any an example or a type, whose default they all start as
---@param length integer
---@return td.FieldType
function td.array_of(element, length)
    arguments.integer(length, "td.array_of", "length", 1, 65536)
    return (declare.field_type(function(site)
        local inner = declare.resolve(element, declare.within(site))
        local info = declare.made(native.td_array_of(vm.owner, inner.info.id, length), site)
        return { info = info, range = inner.range, text = inner.text and repeated(inner.text, length) }
    end))
end

--- Rows of equal length, read as `grid[y][x]`. Assigning a table of rows, or `td.grid_resize`, changes its
--- size.
---@param cell any an example or a type, whose default they all start as
---@param width? integer 0 by default
---@param height? integer
---@return td.FieldType
function td.grid_of(cell, width, height)
    if type(width) ~= "nil" or type(height) ~= "nil" then
        arguments.integer(width, "td.grid_of", "width", 0, MAX_ELEMENTS)
        arguments.integer(height, "td.grid_of", "height", 0,
            math.floor(MAX_ELEMENTS / math.max(width or 0, 1)))
    end
    return (declare.field_type(function(site)
        local inner = declare.resolve(cell, declare.within(site))
        local info = declare.made(native.td_grid_of(vm.owner, inner.info.id), site)
        local row = repeated(inner.text or declare.default_text(inner.info), width or 0)
        return { info = info, range = inner.range, text = repeated(row, height or 0) }
    end))
end

--- Keys in the order in which they were added. `set[key]` is true or nil.
---@param key any an example or a type: a whole number, boolean, string, enum, entity, string id or
--- `td.ref`, or a record of those
---@param initial? table an array of keys, or a table from keys to true
---@return td.FieldType
function td.set_of(key, initial)
    return (declare.field_type(function(site)
        local keys = declare.resolve(key, declare.within(site, true, true))
        local info = declare.made(native.td_set_of(vm.owner, keys.info.id), site)
        return (declare.with_default(site, info, nil, initial))
    end, initial or {}))
end

--- Keys with values, in the order in which the keys were added.
---@param key any an example or a type, as for `td.set_of`
---@param value any an example or a type
---@param initial? table
---@return td.FieldType
function td.map_of(key, value, initial)
    return (declare.field_type(function(site)
        local keys = declare.resolve(key, declare.within(site, true, true))
        local inner = declare.resolve(value, declare.within(site, true))
        local info = declare.made(native.td_map_of(vm.owner, keys.info.id, inner.info.id), site)
        return (declare.with_default(site, info, inner.range, initial))
    end, initial or {}))
end

for _, constructor in ipairs { td.i8, td.u8, td.i16, td.u16, td.i32, td.u32, td.i64, td.u64, td.f32, td.f64,
    td.bool, td.string, td.string_id, td.entity, td.asset, td.any } do
    declare.constructors[constructor] = true
end
