-- To scripts an asset is its path, or "@" and its id where no pack has it. The world holds only the id.
local bit = require "bit"
local ffi = require "ffi"
local native = require "native"
local vm = require "vm"

local handle, state, tonumber, type = vm.handle, vm.state, tonumber, type

local MAX_REMEMBERED = 2 ^ 17

local assets = {}

--- What has been looked up since the packs last changed, which only saves time.
local known = { mounts = -1, count = 0, ids = {}, paths = {}, kinds = {} }

local function make_room()
    if known.mounts ~= state.mounts or known.count == MAX_REMEMBERED then
        known.mounts, known.count, known.ids, known.paths, known.kinds = state.mounts, 0, {}, {}, {}
    end
    known.count = known.count + 1
end

---@param text string
---@return number? id
local function spelt_id(text)
    local id = #text <= 15 and string.find(text, "^@%x+$") and tonumber("0x" .. string.sub(text, 2))
    return id and id > 0 and id < 0x1p53 and id or nil
end

---@param text string
---@return number? id
local function look_up(text)
    local id = spelt_id(text) or native.tdi_lua_asset_find(handle, text, #text)
    if id == 0 then
        return nil
    end
    make_room()
    known.ids[text] = id
    return id
end

--- Nil unless the value is the path of an asset, or "@" and an id.
---@param value any
---@return number? id
function assets.id_of(value)
    if type(value) ~= "string" then
        return nil
    end
    return known.mounts == state.mounts and known.ids[value] or (look_up(value))
end

---@param id any a number or a uint64_t
---@return string
local function spell(id)
    local wide = ffi.cast("uint64_t", id) --[[@as any]]
    return "@" .. string.match(bit.tohex(wide, 16), "^0*(.*)")
end

---@param id number
---@return string
local function look_up_path(id)
    local path = native.tdi_lua_asset_path(handle, id)
    make_room()
    known.paths[id] = path ~= nil and ffi.string(path) or spell(id)
    return known.paths[id]
end

---@param stored any an id, as a number or a uint64_t
---@return string? path nil for 0
function assets.path_of(stored)
    local id = tonumber(stored) --[[@as number]]
    if id == 0 then
        return nil
    elseif id >= 0x1p53 then
        return (spell(stored))
    end
    return known.mounts == state.mounts and known.paths[id] or (look_up_path(id))
end

---@param id number
---@return integer kind a td_AssetKind
function assets.kind_of(id)
    local kind = known.mounts == state.mounts and known.kinds[id]
    if not kind then
        kind = native.tdi_lua_asset_kind(handle, id)
        make_room()
        known.kinds[id] = kind
    end
    return kind
end

--- Whether a field whose range is these kinds takes the asset. It takes one that no pack has.
---@param id number
---@param least integer
---@param most integer
---@return boolean
function assets.fits(id, least, most)
    local kind = assets.kind_of(id)
    return kind == 0 or kind >= least and kind <= most
end

--- Why it does not, going on from the field's name.
---@param id number
---@param range tdi.Range
---@return string
function assets.why_unfit(id, range)
    native.tdi_lua_asset_check_kind(handle, id, range.least, range.most)
    return (ffi.string(native.td_error()))
end

--- Why `assets.id_of` has given nil for a string.
---@param text string
---@return string
function assets.why_not(text)
    if text == "" then
        return 'the path is ""; expected one such as "assets/hero.png", or nil for none'
    end
    native.tdi_lua_asset_find(handle, text, #text)
    return (vm.message())
end

---@param id number
---@param where string
---@param kind integer
local function refuse_kind(id, where, kind)
    local found, expected = assets.kind_of(id), ffi.string(native.tdi_lua_asset_kind_name(kind))
    vm.fail('%s: "%s" is %s; expected a %s', where, assets.path_of(id),
        found == 0 and "in no pack" or "a " .. ffi.string(native.tdi_lua_asset_kind_name(found)), expected)
end

--- Checks what a script has passed, as those of arguments.lua do.
---@param value any
---@param where string
---@param name string
---@param kind integer? the td_AssetKind that it must be of
---@return number id
function assets.argument(value, where, name, kind)
    local id = assets.id_of(value)
    if not id and type(value) == "string" then
        vm.fail("%s: %s", where, assets.why_not(value))
    elseif not id then
        require("arguments").refuse(value, where, name, "the path of an asset")
    elseif kind and assets.kind_of(id) ~= kind then
        refuse_kind(id, where, kind)
    end
    return id --[[@as number]]
end

return assets
