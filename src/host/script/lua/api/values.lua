-- Reading components, and what can be done with any value in the world.
local arguments = require "arguments"
local defs = require "data.defs"
local guards = require "guards"
local native = require "native"
local refs = require "data.refs"
local slots = require "data.slots"
local td = require "td"
local types = require "data.types"
local values = require "data.values"
local vm = require "vm"

local MAX_ELEMENTS, MAX_COPY_DEPTH = 2 ^ 26, 200

---@type table<any, function>
local getters = {}

---@param component any
---@return function
local function getter_of(component)
    local info = types.of(component)
    if not info or info.role ~= "component" then
        vm.fail("td.get: the type is %s; expected a component%s", info and info.label
            or component == nil and "nil (is its name misspelt, or declared further down?)"
            or vm.show(component),
            info and info.role == "singleton" and ". A singleton is read and written as it is" or "")
    end
    getters[component] = refs.getter(info --[[@as tdi.TypeInfo]])
    return getters[component]
end

--- A reference to an entity's component, which reads and writes like a table until the system returns. Nil if
--- the entity is nil or dead, or lacks the component.
---@generic T
---@param entity td.Entity?
---@param component T
---@return T
function td.get(entity, component)
    return ((getters[component] or getter_of(component))(entity))
end

--- The same as `td.get`: it is the write that counts as a change.
---@type fun(entity: td.Entity?, component: any): any
td.get_mut = td.get

---@param value any
---@param depth integer
---@return any
local function copy(value, depth)
    local kind = vm.kind_of(value)
    if kind and kind.plain then
        return (kind.plain(value))
    elseif type(value) ~= "table" or depth > 0 and (defs.texts[value] or defs.names[value]) then
        return value
    elseif depth == MAX_COPY_DEPTH then
        vm.fail("td.copy: the table holds itself, or nests more than %d deep", MAX_COPY_DEPTH)
    end
    local result = {}
    guards.note_holes(result)
    for key, part in next, value do
        guards.spend(1)
        result[key] = copy(part, depth + 1)
    end
    return result
end

--- A deep copy as plain tables, of a record or collection in the world or of a table, such as an entry of
--- `td.defs`. Other values, and entries that lie within it, are kept as they are.
---@generic T
---@param value T
---@return T
function td.copy(value)
    return (copy(value, 0))
end

---@param caller string
---@param value_type any
---@return tdi.Slot
local function slot_of(caller, value_type)
    local kind = vm.kind_of(value_type)
    local info = types.of(value_type) or kind and kind.info
    if not info or info.kind == "row" then
        vm.fail("%s: the type is %s; expected a type, or a record or collection in the world", caller,
            vm.show(value_type))
    end
    return (slots.of(info --[[@as tdi.TypeInfo]]))
end

--- A plain copy of the type's default.
---@param value_type any
---@return any
function td.value_init(value_type)
    local slot = slot_of("td.value_init", value_type)
    local address = values.borrow(slot.info)
    local value = values.plain_at(slot, address)
    values.give_back(slot.info, address)
    return value
end

--- The text form of a value, which `td.value_parse` reads back exactly. A record or collection in the world
--- stands for its own type, so it can be given alone.
---@param value_type any
---@param value? any
---@return string
function td.value_format(value_type, value)
    if type(value) == "nil" then
        value = value_type
    end
    return (values.format_value(slot_of("td.value_format", value_type), value))
end

--- Reads the text form. Fields that it leaves out take their defaults.
---@param value_type any
---@param text string
---@return any value a plain copy, or nil if the text is wrong
---@return string? problem
function td.value_parse(value_type, text)
    local slot = slot_of("td.value_parse", value_type)
    if string.find(arguments.text(text, "td.value_parse", "text"), "%z") then
        return nil, "the text holds a zero byte"
    end
    guards.spend(math.floor(#text / 16))
    local address, value, problem = values.borrow(slot.info), nil, nil
    if native.tdi_data_parse(vm.handle, slot.info.id, text, address) then
        value = values.plain_at(slot, address)
    else
        problem = vm.message()
    end
    values.give_back(slot.info, address)
    return value, problem
end

--- Whether two values have the same contents, where `==` asks whether they are the same thing. If the first
--- is a record or collection in the world, the type can be left out.
---@param value_type any
---@param a any
---@param b? any
---@return boolean
function td.value_equal(value_type, a, b)
    if type(b) == "nil" then
        b = value_type
    end
    local slot = slot_of("td.value_equal", value_type)
    local first, second = values.build(slot, a), values.build(slot, b)
    local equal = native.tdi_data_equal(vm.handle, slot.info.id, first, second)
    values.give_back(slot.info, second)
    values.give_back(slot.info, first)
    return equal
end

---@param caller string
---@param collection any
---@param expected string
---@param other string?
---@return table kind
local function kind_for(caller, collection, expected, other)
    local kind = vm.kind_of(collection)
    local found = kind and kind.is_reference and kind.info.kind
    if not found or found ~= expected and found ~= other then
        vm.fail("%s: the %s is %s; expected one in the world", caller, expected, vm.show(collection))
    end
    return kind --[[@as table]]
end

--- The value for new elements, checked before anything is changed.
---@param element tdi.Slot
---@param value any
---@return any
local function new_element(element, value)
    local address = type(value) == "nil" and values.borrow(element.info) or values.build(element, value)
    local plain = values.plain_at(element, address)
    values.give_back(element.info, address)
    if type(plain) ~= "nil" and element.range then
        values.give_back(element.info, values.build(element, plain))
    end
    if type(value) ~= "nil" then
        return plain
    end
end

--- Cuts a list short, or adds elements.
---@param list any[]
---@param count integer
---@param value? any of the new elements; by default that of their type, which for a number is 0
function td.list_resize(list, count, value)
    local kind = kind_for("td.list_resize", list, "list")
    arguments.integer(count, "td.list_resize", "count", 0, MAX_ELEMENTS)
    local before = kind.length(list)
    value = count > before and new_element(kind.slot.element, value)
    if not native.tdi_data_resize_list(vm.handle, kind.info.id, kind.address(list, true), count) then
        vm.raise()
    end
    for index = before + 1, type(value) == "nil" and 0 or count do
        list[index] = value
    end
end

--- Changes the size of a grid. Cells keep their x and y.
---@param grid any[][]
---@param width integer
---@param height integer
---@param value? any of the new cells; by default that of their type, which for a number is 0
function td.grid_resize(grid, width, height, value)
    local kind = kind_for("td.grid_resize", grid, "grid")
    arguments.integer(width, "td.grid_resize", "width", 0, MAX_ELEMENTS)
    arguments.integer(height, "td.grid_resize", "height", 0, math.floor(MAX_ELEMENTS / math.max(width, 1)))
    local old_width, old_height = grid[1] and #grid[1] or 0, #grid
    value = (width > old_width or height > old_height) and new_element(kind.slot.element.element, value)
    if not native.tdi_data_resize_grid(vm.handle, kind.info.id, kind.address(grid, true), width, height) then
        vm.raise()
    end
    for y = 1, type(value) == "nil" and 0 or #grid do
        for x = y <= old_height and old_width + 1 or 1, width do
            grid[y][x] = value
        end
    end
end

--- Removes every key of a set or map.
---@param map table
function td.map_clear(map)
    local kind = kind_for("td.map_clear", map, "map", "set")
    if not native.tdi_data_clear(vm.handle, kind.info.id, kind.address(map, true)) then
        vm.raise()
    end
end
