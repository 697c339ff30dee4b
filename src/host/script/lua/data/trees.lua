-- Data from files as read-only tables.
local ffi = require "ffi"
local guards = require "guards"
local native = require "native"
local vm = require "vm"

local kind_of, count_of, at, key_of = native.tdi_lua_data_kind, native.td_data_count, native.td_data_at,
    native.td_data_key
local bool_of, number_of, text_of = native.td_data_bool, native.td_data_number, native.td_data_text

-- As td_DataKind in tandem/data.h.
local NULL, BOOL, TEXT, LIST, RECORD = 0, 1, 4, 5, 6

local trees = {}

--- Nothing leaves it: a script could tell a table from one that was made again.
---@type table<string, any>
local made = {}

---@param data ffi.cdata*
---@return any
local function convert(data)
    local kind = kind_of(data)
    if kind == NULL then
        return nil
    elseif kind == BOOL then
        return (bool_of(data, false))
    elseif kind == TEXT then
        return (ffi.string(text_of(data, nil)))
    elseif kind ~= LIST and kind ~= RECORD then
        return number_of(data, 0) + 0
    end
    local result = {}
    for i = 1, count_of(data) do
        local item = at(data, i - 1)
        local value = convert(item)
        result[kind == LIST and i or ffi.string(key_of(item))] = value
        if value == nil then guards.note_holes(result) end
    end
    return (guards.protect(result, "data from a file"))
end

--- The same table each time for one `key`, which must be unique to the contents.
---@param data ffi.cdata* a `const td_Data *`, which may be null
---@param key string
---@return any
function trees.read(data, key)
    if made[key] == nil then made[key] = convert(data) end
    return made[key]
end

--- The tables of the packs as they are mounted now.
local tables = { mounts = -1, by_id = {} }

---@param id number an asset of TD_ASSET_TABLE
---@return any
function trees.of_table(id)
    if tables.mounts ~= vm.state.mounts then tables.mounts, tables.by_id = vm.state.mounts, {} end
    if tables.by_id[id] == nil then
        local data = native.tdi_lua_data(vm.handle, id)
        if data == nil then vm.raise() end
        tables.by_id[id] = convert(data --[[@as ffi.cdata*]])
    end
    return tables.by_id[id]
end

--- A new table each time, for data of which there may be too much to keep.
trees.convert = convert

return trees
