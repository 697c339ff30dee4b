-- What may be known of a picture without loading it.
local native = require "native"
local td = require "td"
local vectors = require "vectors"
local vm = require "vm"

---@type any
local size = require("ffi").new("float[2]")

---@param path any
---@param where string
---@param in_metres boolean
---@return td.Vec2
local function size_of(path, where, in_metres)
    local id = require("data.assets").argument(path, where, "path")
    if not native.tdi_lua_image_size(vm.handle, id, in_metres, size) then
        vm.raise()
    end
    return (vectors.vec2(size[0], size[1]))
end

--- A picture's width and height in pixels, as it was drawn: the same in every profile.
---@param path string
---@return td.Vec2
function td.image_size(path)
    return (size_of(path, "td.image_size", false))
end

--- The same in metres, by its `pixels_per_metre`: how large it is in the world unless it is given a size.
---@param path string
---@return td.Vec2
function td.image_world_size(path)
    return (size_of(path, "td.image_world_size", true))
end
