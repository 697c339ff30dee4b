-- The world's types, as this VM knows them. Each is read from C when it is first needed.
local defs = require "data.defs"
local ffi = require "ffi"
local native = require "native"
local vm = require "vm"

ffi.cdef [[
typedef struct tdi_TypeFacts {
    const char *name;
    const char *const *names;
    int32_t kind, role, count;
    uint32_t size, alignment;
    td_Type key, element;
    bool tuple, owns, managed, tracked;
} tdi_TypeFacts;
typedef struct tdi_FieldFacts {
    const char *name;
    double least, most;
    td_Type type;
    uint32_t offset;
    bool limited;
} tdi_FieldFacts;
]]

---@class tdi.Range
---@field least number
---@field most number

---@class tdi.Field
---@field name string
---@field type tdi.TypeInfo
---@field offset integer
---@field range tdi.Range?

---@class tdi.TypeInfo
---@field id integer
---@field name string
---@field label string the name as messages give it
---@field kind string one of KINDS, or "vector" or "any"
---@field role string one of ROLES
---@field size integer
---@field alignment integer
---@field count integer of an array's elements
---@field owns boolean whether it holds a collection or text
---@field managed boolean whether only the engine writes it
---@field tracked boolean whether td.changed works on it
---@field referenced boolean whether scripts get it by reference, and not as a value
---@field fields table<integer|string, tdi.Field> in order and by name, without those that start with "__"
---@field private_offset integer? of the field that starts with "__"
---@field key tdi.TypeInfo
---@field element tdi.TypeInfo
---@field names string[] of an enum's values
---@field values table<integer, any> of an enum, from 0: names, or entries of td.defs
---@field numbers table<any, integer> of an enum, by name and by entry
---@field handle any what stands for it in scripts

-- In the order of src/sim/types/schema.h.
local KINDS = { [0] = "bool", "signed", "unsigned", "float", "entity", "asset", "string_id", "enum", "text",
    "record", "optional", "array", "list", "grid", "set", "map" }
local ROLES = { [0] = "value", "component", "singleton", "message", "event", "command", "task" }
local FIRST_DEALT_TYPE = 128
local FIRST_COMPOSITE_KIND = 9

local types = {
    --- The record that holds the text of a td.any().
    ANY = "td_any",
    KINDS = KINDS,
}

---@type table<integer, tdi.TypeInfo>
local by_id = {}
---@type table<any, tdi.TypeInfo>
local by_handle = {}
local facts = ffi.new("tdi_TypeFacts") --[[@as any]]
local field_facts = ffi.new("tdi_FieldFacts") --[[@as any]]

---@param info tdi.TypeInfo
local function read_fields(info)
    local fields = {}
    for index = 0, (info.kind == "record" or info.kind == "vector") and info.count - 1 or -1 do
        native.tdi_data_describe_field(vm.handle, info.id, index, field_facts)
        local field = {
            name = ffi.string(field_facts.name),
            offset = field_facts.offset,
            range = field_facts.limited and { least = field_facts.least, most = field_facts.most } or nil,
            type = types.by_id(field_facts.type),
        }
        if string.sub(field.name, 1, 2) == "__" then
            info.private_offset = field.offset
        else
            fields[#fields + 1], fields[field.name] = field, field
        end
    end
    info.fields = fields
end

local lazy_members = {
    __index = function(info, member)
        if member == "handle" then
            local make = info.role == "singleton" and require("data.refs").singleton or require "data.handles"
            info.handle = make(info)
            by_handle[info.handle] = info
        elseif (member == "fields" or member == "private_offset") and not rawget(info, "fields") then
            read_fields(info)
        end
        return (rawget(info, member))
    end,
}

---@param info tdi.TypeInfo
---@param names ffi.cdata*
local function read_values(info, names)
    local entries = defs.by_name[info.name]
    info.names, info.values, info.numbers = {}, {}, {}
    for number = 0, info.count - 1 do
        local name = ffi.string(names[number])
        local value = entries and entries[name] or name
        info.names[number + 1], info.values[number] = name, value
        info.numbers[name], info.numbers[value] = number, number
    end
end

--- Nil for a number that is no type that games can see.
---@param id integer
---@return tdi.TypeInfo
function types.by_id(id)
    if by_id[id] or not native.tdi_data_describe(vm.handle, id, facts) then
        return by_id[id]
    end
    local name, key, element = ffi.string(facts.name), facts.key, facts.element
    local is_vector = facts.tuple and name ~= "random"
    local info = setmetatable({
        id = id,
        name = name,
        label = string.gsub(name, "(%w)__", "%1."),
        kind = is_vector and "vector" or name == types.ANY and "any" or KINDS[facts.kind],
        role = ROLES[facts.role],
        size = facts.size,
        alignment = facts.alignment,
        count = facts.count,
        owns = facts.owns,
        managed = facts.managed,
        tracked = facts.tracked,
        referenced = facts.kind >= FIRST_COMPOSITE_KIND and not is_vector,
    }, lazy_members)
    if info.kind == "enum" then
        read_values(info, facts.names)
    end
    info.key, info.element = types.by_id(key), types.by_id(element)
    if info.kind == "optional" then
        info.referenced = info.element.referenced
    end
    by_id[id] = info
    return info
end

--- The type that a script's value stands for: a type's handle, or a singleton.
---@param value any
---@return tdi.TypeInfo?
function types.of(value)
    return by_handle[value]
end

---@param name string
---@return tdi.TypeInfo?
function types.find(name)
    if not string.find(name, "%z") then
        return (types.by_id(native.tdi_data_type_named(vm.handle, name)))
    end
end

---@type table<string, tdi.TypeInfo>?
local builtins

--- The built-in types that are members of `td`, by name.
---@return table<string, tdi.TypeInfo>
function types.builtins()
    if not builtins then
        builtins = {}
        for id = 1, FIRST_DEALT_TYPE - 1 do
            local info = types.by_id(id)
            if info and string.sub(info.name, 1, 3) == "td." then
                builtins[string.sub(info.name, 4)] = info
            end
        end
    end
    return builtins
end

--- The names by which a script has reached a built-in type. It is too late for the game to take one of them,
--- since the other VMs would find the game's type there.
---@type table<string, boolean>
types.taken_as_builtin = {}

--- The game's type of that name, or else the engine's.
---@param name string
---@return tdi.TypeInfo?
function types.find_as_written(name)
    local own = types.find(name)
    local builtin = not own and types.builtins()[name] or nil
    if builtin then
        types.taken_as_builtin[name] = true
    end
    return own or builtin
end

---@class tdi.DeclareOptions
---@field track_changes boolean?
---@field persistent boolean?
---@field ["private"] integer? the type of a field named "__progress", which scripts cannot see
---@field declare (fun(def: ffi.cdata*): integer)? calls C, in place of td_component() and the like
---@field caller string? for messages; "td." and the role by default

--- Declares a record in the first VM, and finds it in the others. The role "value" is also called "record".
---@param role string
---@param name any
---@param fields any examples by name
---@param options tdi.DeclareOptions?
---@return tdi.TypeInfo
function types.declare(role, name, fields, options)
    return (require("data.declare").record(role == "record" and "value" or role, name, fields, options or {}))
end

return types
