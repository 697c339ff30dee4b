-- Drawing what a Sprite would show, without an entity.
local arguments = require "arguments"
local assets = require "data.assets"
local c = require "generated.c"
local calls = require "view.calls"
local marshal = require "marshal"
local native = require "native"
local td = require "td"
local vectors = require "vectors"
local vm = require "vm"

local WHERE = "td.frame"
local MAX_FRAME = 2 ^ 31 - 1
local ZERO, MIDDLE, ONE = vectors.vec2(0, 0), vectors.vec2(0.5, 0.5), vectors.vec2(1, 1)

local put_vec2, draw_frame = marshal.put_vec2, native.tdi_view_draw_frame

---@class td.FrameOptions
---@field frame? integer of a sheet, from 0, or a tile of a map
---@field tag? string of a sheet, to play in place of `frame`
---@field time? number seconds for which `tag`, or the whole sheet, has played
---@field size? td.Vec2 default its own, in metres
---@field pivot? td.Vec2 what lies on the position: <0, 0> is the bottom left corner; default the middle
---@field angle? number radians
---@field scale? td.Vec2
---@field tint? td.ColourLike multiplies the picture
---@field flip_x? boolean
---@field flip_y? boolean

local frame_options = calls.options(WHERE,
    { "frame", "tag", "time", "size", "pivot", "angle", "scale", "tint", "flip_x", "flip_y" })

---@type any, any, any, any
local sprite, pose, point, colour = c.td_Sprite(), c.td_Transform(), c.new("td_Vec2"), c.new("td_Colour")

--- Draws a picture, a sheet's frame or a map's tile, as a Sprite would be. Nothing appears while it loads.
---@param path string
---@param position td.Vec2
---@param options? td.FrameOptions
function td.frame(path, position, options)
    options = frame_options(options)
    local id = assets.argument(path, WHERE, "path")
    if options.tag ~= nil or options.time ~= nil then
        if options.frame ~= nil then vm.fail("%s: give either 'frame', or 'tag' and 'time'", WHERE) end
        local is_missing = assets.kind_of(id) == c.TD_ASSET_NONE
        sprite.frame = is_missing and 0 or td.sheet_frame_at(path, options.tag, options.time or 0)
    else
        sprite.frame = arguments.integer(options.frame or 0, WHERE, "frame", 0, MAX_FRAME)
    end
    sprite.image = id
    sprite.size = put_vec2(point, options.size or ZERO, WHERE, "size")[0]
    sprite.pivot = put_vec2(point, options.pivot or MIDDLE, WHERE, "pivot")[0]
    sprite.tint = marshal.put_colour(colour, options.tint or calls.WHITE, WHERE, "tint")[0]
    sprite.flip_x = arguments.boolean(options.flip_x or false, WHERE, "flip_x")
    sprite.flip_y = arguments.boolean(options.flip_y or false, WHERE, "flip_y")
    pose.position = put_vec2(point, position, WHERE, "position")[0]
    pose.scale = put_vec2(point, options.scale or ONE, WHERE, "scale")[0]
    pose.angle = arguments.float(options.angle or 0, WHERE, "angle")
    if not draw_frame(vm.handle, sprite, pose) then calls.refuse(WHERE) end
end
