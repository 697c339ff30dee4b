-- Assets by their paths.
local arguments = require "arguments"
local c = require "generated.c"
local ffi = require "ffi"
local guards = require "guards"
local native = require "native"
local td = require "td"
local vm = require "vm"

local KINDS = { "bytes", "image", "sheet", "map", "scene", "table", "sound" } -- in the order of td_AssetKind

---@type any
local size = ffi.new("size_t[1]")

--- What a path is cooked as, or nil if the game includes no such asset.
---@param path string
---@return ("bytes"|"image"|"sheet"|"map"|"scene"|"table"|"sound")?
function td.asset_kind(path)
    arguments.text(path, "td.asset_kind", "path")
    return KINDS[native.tdi_lua_asset_kind(vm.handle, native.tdi_lua_asset_known(vm.handle, path, #path))]
end

--- The path that an asset field reads as when it is given this one, which differs once the file has moved.
---@param path string
---@return string
function td.asset_path(path)
    local assets = require "data.assets"
    return (assets.path_of(assets.argument(path, "td.asset_path", "path"))) --[[@as string]]
end

--- The contents of a file that is included as it is, such as text.
---@param path string
---@return string
function td.asset_bytes(path)
    local id = require("data.assets").argument(path, "td.asset_bytes", "path", c.TD_ASSET_BYTES)
    local bytes = native.tdi_lua_asset_bytes(vm.handle, id, size)
    if bytes == nil then
        vm.raise()
    end
    local length = tonumber(size[0]) --[[@as integer]]
    guards.spend(math.floor(length / 256))
    return (ffi.string(bytes, length))
end

--- The contents of a JSON or CSV file, as tables that cannot be changed.
---@param path string
---@return any
function td.data(path)
    local id = require("data.assets").argument(path, "td.data", "path", c.TD_ASSET_TABLE)
    return (require("data.trees").of_table(id))
end
