-- The game's own files.
local ffi = require "ffi"
local guards = require "guards"
local native = require "native"
local vm = require "vm"

local sources = {}

---@param name string relative to the game's folder, and known to stay inside it
---@return boolean
function sources.exists(name)
    return native.tdi_lua_source_exists(vm.handle, name)
end

--- The file as a function, rewritten and with the scripts' globals. Raises its syntax errors.
---@param name string as for `exists`
---@return function
function sources.load(name)
    local size = ffi.new("size_t[1]")
    local text = native.tdi_lua_source(vm.handle, name, size)
    if text == nil then
        error(ffi.string(native.td_error()), 0)
    end
    local chunk, message = guards.load(name, ffi.string(text, size[0]), vm.env)
    return chunk or error(message, 0)
end

return sources
