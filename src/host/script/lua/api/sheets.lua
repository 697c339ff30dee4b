-- What sheets hold: frames, tags and slices.
local arguments = require "arguments"
local assets = require "data.assets"
local c = require "generated.c"
local ffi = require "ffi"
local ids = require "data.ids"
local marshal = require "marshal"
local native = require "native"
local trees = require "data.trees"
local types = require "data.types"
local values = require "data.values"
local vm = require "vm"

---@class td
local td = require "td"

local state = vm.state
local SPRITE = assert(types.find("td.Sprite"))

---@type any, any
local hash, slice = ffi.new("uint32_t[2]"), c.td_Slice()

---@param value any
---@param where string
---@param name string
---@return number
local function name_of(value, where, name)
    local id = type(value) ~= "number" and ids.number_of(value)
    if not id then arguments.refuse(value, where, name, "a string") end
    return id --[[@as number]]
end

--- What an artist can attach to a file, a layer, a cel, a tag or a slice.
---@class td.UserData
---@field text string?
---@field colour string? as "#rrggbbaa"
---@field properties table<string, any>?

---@class td.SheetFrame
---@field seconds number
---@field cels table<string, td.UserData>? by their layers

---@class td.SheetTag: td.UserData
---@field first integer as `Sprite.frame` counts, from 0
---@field last integer
---@field direction "forward"|"reverse"|"ping-pong"|"ping-pong-reverse"
---@field repeats integer 0 for no end
---@field seconds number of one loop

---@class td.Sheet: td.UserData
---@field width integer pixels
---@field height integer
---@field pixels_per_metre number
---@field frames td.SheetFrame[] so `Sprite.frame` 0 is the first
---@field tags table<string, td.SheetTag>
---@field slices table<string, td.UserData>
---@field layers table<string, td.UserData>? those that have user data

--- A sheet's frames, tags, slices and user data, as a read-only table.
---@param path string
---@return td.Sheet
function td.sheet(path)
    local id = assets.argument(path, "td.sheet", "path", c.TD_ASSET_SHEET)
    local data = native.tdi_lua_sheet(state.world, id, hash)
    if data == nil then vm.raise() end
    return (trees.read(data --[[@as ffi.cdata*]], hash[0] .. " sheet " .. hash[1]))
end

--- The frame, from 0, that a tag shows after it has played for so long.
---@param path string
---@param tag string? Nil stands for all the frames.
---@param seconds number
---@return integer
function td.sheet_frame_at(path, tag, seconds)
    local where = "td.sheet_frame_at"
    local id = assets.argument(path, where, "path", c.TD_ASSET_SHEET)
    local frame = native.tdi_lua_sheet_frame_at(state.world, id, name_of(tag or "", where, "tag"),
        arguments.number(seconds, where, "seconds"))
    if frame < 0 then vm.raise() end
    return frame
end

---@type fun(address: any, source: any)?
local fill_sprite

--- Where a slice is in the frame that a sprite shows, in metres in its entity's space; nil in a frame that
--- lacks it.
---@param sprite td.Sprite|table The component, or a table of its fields.
---@param name string
---@return td.Slice?
function td.sprite_slice(sprite, name)
    local where, kind = "td.sprite_slice", vm.kind_of(sprite)
    local id, is_component = name_of(name, where, "name"), kind and kind.info == SPRITE
    if not is_component and type(sprite) ~= "table" then
        arguments.refuse(sprite, where, "sprite", "a Sprite, as td.get(entity, td.Sprite) gives")
    end
    local address = kind and is_component and kind.address(sprite, false) or values.borrow(SPRITE)
    if not is_component then
        fill_sprite = fill_sprite or values.patcher(SPRITE)
        fill_sprite(address, sprite)
    end
    local done = native.tdi_lua_sprite_slice(state.world, address, id, slice)
    if not is_component then values.give_back(SPRITE, address) end
    if not done then vm.raise() end
    if not slice.present then return nil end
    local get = marshal.get_vec2
    return { present = true, centre = get(slice.centre), size = get(slice.size), pivot = get(slice.pivot),
        inner_centre = get(slice.inner_centre), inner_size = get(slice.inner_size) }
end
