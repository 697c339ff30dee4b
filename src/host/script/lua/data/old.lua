-- Runs a migration, and gives it the values in a save as plain tables. C has checked the bytes.
local any_text = require "data.any_text"
local code = require "data.code"
local declare = require "data.declare"
local ffi = require "ffi"
local guards = require "guards"
local ids = require "data.ids"
local native = require "native"
local running = require "systems.running"
local types = require "data.types"
local vectors = require "vectors"
local vm = require "vm"
require "data.scalars" -- for read_wide

-- The start of StoredType in sim/types/stored.h, OldField in sim/world/old.h, and data/migration.c's call.
ffi.cdef [[
typedef struct td_Old td_Old;
typedef struct tdi_StoredType tdi_StoredType;
typedef struct tdi_StoredField { const char *name; tdi_StoredType *type; } tdi_StoredField;
struct tdi_StoredType {
    int32_t kind;
    const char *name;
    uint32_t count;
    int32_t depth;
    size_t least_size;
    bool fixed;
    tdi_StoredField *fields;
    tdi_StoredType *key, *element;
};
typedef struct tdi_OldField {
    const char *name;
    tdi_StoredType *type;
    const uint8_t *at, *stop;
    const void *saved;
} tdi_OldField;
typedef struct tdi_MigrationCall { td_Old *old; int32_t version; } tdi_MigrationCall;
]]

local MAX_OLD_FIELDS = 256
local SIGNED = { "i8", "i16", [4] = "i32", [8] = "i64" }
local UNSIGNED = { "u8", "u16", [4] = "u32", [8] = "u64" }

local scalar = ffi.new([[union {
    int8_t i8; uint8_t u8; int16_t i16; uint16_t u16; int32_t i32; uint32_t u32; int64_t i64; uint64_t u64;
    float f32; double f64;
}]]) --[[@as any]]

local old = {
    --- The scripts' functions, by version.
    ---@type table<integer, function>
    migrations = {},
}

---@alias tdi.OldCursor { at: any }

---@param cursor tdi.OldCursor
---@param size integer
---@return any
local function take(cursor, size)
    ffi.copy(scalar, cursor.at, size)
    cursor.at = cursor.at + size
    return scalar
end

---@param cursor tdi.OldCursor
---@param stored any
---@param kind string
---@return any
local function read_scalar(cursor, stored, kind)
    local size = tonumber(stored.least_size) --[[@as integer]]
    local bytes = take(cursor, size)
    if kind == "bool" then
        return bytes.u8 ~= 0
    elseif kind == "float" then
        local number = size == 4 and bytes.f32 or bytes.f64
        -- Some NaNs are LuaJIT's own pointers.
        local is_nan = size == 4 and bytes.u32 % 2 ^ 31 > 0x7f800000
            or size == 8 and bytes.u64 * 2 > ffi.cast("uint64_t", 0xffe00000) * 2 ^ 32
        return is_nan and 0 / 0 or number
    elseif kind == "enum" then
        return bytes.u32 < stored.count and ffi.string(stored.fields[bytes.u32].name) or nil
    elseif kind == "string_id" then
        return (ids.of_number(tonumber(bytes.u64) --[[@as number]]))
    elseif kind == "asset" then
        return (require("data.assets").path_of(bytes.u64))
    elseif kind == "entity" and bytes.u64 == 0 then
        return nil
    end
    local integer = bytes[(kind == "signed" and SIGNED or UNSIGNED)[size]]
    return size == 8 and code.helpers.read_wide(integer, kind == "signed") or integer
end

local read

--- Reads a field into `record`, which also answers to the other names that the field has had.
---@param record table
---@param name string
---@param cursor tdi.OldCursor
---@param stored any
---@param today tdi.TypeInfo? of the record
local function read_field(record, name, cursor, stored, today)
    local names = {}
    while today and today.kind == "record" do
        local other = native.tdi_data_field_name(vm.handle, today.id, name, #names)
        if other == nil then
            break
        end
        names[#names + 1] = ffi.string(other)
    end
    local field = today and names[1] and today.fields[names[1]]
    local value = read(cursor, stored, field and field.type or nil)
    if string.sub(name, 1, 2) ~= "__" then
        record[name] = value
    end
    if #names > 1 then
        local aliases = (getmetatable(record) or getmetatable(setmetatable(record, { __index = {} }))).__index
        for _, other in ipairs(names) do
            aliases[other] = value
        end
    end
end

---@param cursor tdi.OldCursor
---@param stored any
---@param today tdi.TypeInfo?
---@return any
local function read_record(cursor, stored, today)
    local record, parts, name = {}, {}, ffi.string(stored.name)
    for i = 0, stored.count - 1 do
        local field = ffi.string(stored.fields[i].name)
        read_field(record, field, cursor, stored.fields[i].type, today)
        parts[#parts + 1] = type(record[field]) == "number" and record[field] or nil
    end
    if name == types.ANY and type(record.text) == "string" then
        return (any_text.decode(record.text, "an old td.any()"))
    end
    return any_text.VECTOR_SIZES[name] == #parts and vectors[name](unpack(parts)) or record
end

---@param cursor tdi.OldCursor
---@param stored any of the elements
---@param today tdi.TypeInfo?
---@param count integer
---@return any[]
local function read_elements(cursor, stored, today, count)
    local list = {}
    guards.note_holes(list)
    for i = 1, count do
        list[i] = read(cursor, stored, today)
    end
    return list
end

---@param cursor tdi.OldCursor
---@param stored any
---@param today tdi.TypeInfo?
---@param count integer
---@return table
local function read_entries(cursor, stored, today, count)
    local entries = {}
    guards.note_holes(entries)
    for _ = 1, count do
        local key, value = read(cursor, stored.key), true
        if stored.element ~= nil then
            value = read(cursor, stored.element, today)
        end
        if type(key) ~= "nil" and key == key then
            entries[key] = value
        end
    end
    return entries
end

---@param cursor tdi.OldCursor
---@param stored any a tdi_StoredType *
---@param today tdi.TypeInfo? what it is in today's code, for the names of fields
---@return any
function read(cursor, stored, today)
    local kind = types.KINDS[stored.kind]
    while today and today.element do
        today = today.element
    end
    if kind == "record" then
        return (read_record(cursor, stored, today))
    elseif kind == "array" then
        return (read_elements(cursor, stored.element, today, stored.count))
    elseif kind == "optional" then
        return read_elements(cursor, stored.element, today, math.min(take(cursor, 1).u8, 1))[1]
    elseif stored.fixed then
        return (read_scalar(cursor, stored, kind))
    end
    local count = take(cursor, 4).u32
    if kind == "text" then
        cursor.at = cursor.at + count
        return (ffi.string(cursor.at - count, count))
    elseif kind == "grid" then
        local width, rows = take(cursor, 4).u32, {}
        for y = 1, count > 0 and count / width or 0 do
            rows[y] = read_elements(cursor, stored.element, today, width)
        end
        return rows
    end
    return ((kind == "list" and read_elements or read_entries)(cursor, kind == "list" and stored.element
        or stored, today, count))
end

--- The name of a type in the world, from how a script gives it: "sim.G" is the td.state of that variable.
---@param name string
---@return string
function old.stored_name(name)
    local module, variable = string.match(name, "^(.+)%.([%a_][%w_]*)$")
    if not module or module == "td" then
        return name
    end
    module = string.gsub(string.gsub(module, "%.lua$", ""), "%W", "_")
    return (declare.shorten((string.find(module, "^%d") and "_" or "") .. module .. "__" .. variable))
end

---@param what any
---@param caller string
---@return string
local function name_of(what, caller)
    if type(what) == "string" and not string.find(what, "%z") then
        return (old.stored_name(what))
    end
    return types.of(what) and types.of(what).name
        or vm.fail("%s: the type is %s; expected a type, or the name that it had", caller, vm.show(what))
end

local fields = ffi.new("tdi_OldField[?]", MAX_OLD_FIELDS) --[[@as any]]

---@param state any a td_Old *
---@param entity number 0 for a singleton
---@param name string
---@return table?
local function value_of(state, entity, name)
    local count = native.tdi_data_old_fields(state, entity, name, fields)
    local value, today = {}, types.by_id(native.tdi_data_old_successor(state, name))
    for i = 0, count - 1 do
        read_field(value, ffi.string(fields[i].name), { at = fields[i].at }, fields[i].type, today)
    end
    return count >= 0 and value or nil
end

---@param state any a td_Old *
---@return td.Old
local function present(state)
    local given = { version = native.td_old_version(state) }
    function given.get(entity, component)
        if type(entity) ~= "number" or entity == 0 then
            vm.fail("old.get: the entity is %s; expected an entity, or for a singleton old.singleton()",
                vm.show(entity))
        end
        return (value_of(state, entity, name_of(component, "old.get")))
    end
    function given.singleton(singleton)
        return (value_of(state, 0, name_of(singleton, "old.singleton")))
    end
    function given.each(component)
        local name, count, index = name_of(component, "old.each"), ffi.new("int[1]"), 0
        local entities = native.td_old_entities(state, name, count) --[[@as any]]
        if ffi.cast("uintptr_t", entities) == 0 then
            vm.raise()
        end
        return function()
            if index < count[0] then
                local entity = tonumber(entities[index]) --[[@as number]]
                index = index + 1
                return entity, value_of(state, entity, name)
            end
        end
    end
    return given
end

---@param argument lightuserdata a tdi_MigrationCall *
function old.run(argument)
    local call = ffi.cast("tdi_MigrationCall *", argument) --[[@as any]]
    running.system = running.NONE
    old.migrations[call.version](present(call.old))
end

return old
