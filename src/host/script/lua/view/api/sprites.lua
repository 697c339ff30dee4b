-- Drawing pictures, and textures made in code.
local arguments = require "arguments"
local assets = require "data.assets"
local c = require "generated.c"
local calls = require "view.calls"
local ffi = require "ffi"
local native = require "native"
local td = require "td"
local vectors = require "vectors"
local vm = require "vm"

local handle, numbers, refuse, type = vm.handle, calls.numbers, calls.refuse, type
local float, vec2 = arguments.float, arguments.vec2
local draw_sprite, draw_image = native.tdi_view_sprite, native.tdi_view_image

local FILTERS = { smooth = c.TD_FILTER_SMOOTH, nearest = c.TD_FILTER_NEAREST }
local MAX_SIDE = 65536
local ZERO = vectors.vec2(0, 0)

--- An image that `td.sprite` can draw. It is freed when the view ends or reloads.
---@class td.Texture

local KIND = { name = "texture", lua_type = "userdata" }

ffi.cdef "struct td_texture { double hidden_handle; };"
local Texture = ffi.metatype("struct td_texture", {
    __index = function(_, key)
        if key == "hidden_kind" then return KIND end
        vm.fail("a texture has no %s; td.texture_size() gives its width and height", vm.show(key))
    end,
    __newindex = function(_, key) vm.fail("a texture has no %s to set", vm.show(key)) end,
    __tostring = function() return "texture" end,
})

---@param texture any
---@param where string
---@return number
local function handle_of(texture, where)
    if not ffi.istype(Texture, texture) then
        arguments.refuse(texture, where, "texture", "a texture, as td.texture_create() gives")
    end
    return texture.hidden_handle
end

---@param made number
---@param where string
---@return any
local function wrap(made, where)
    if made == 0 then refuse(where) end
    return Texture(made)
end

---@param pixels any
---@param width number
---@param height number
---@param where string
local function check_pixels(pixels, width, height, where)
    if #arguments.text(pixels, where, "pixels") ~= width * height * 4 then
        vm.fail("%s: 'pixels' has %d bytes; expected %.0f, four for each of %d by %d pixels", where, #pixels,
            width * height * 4, width, height)
    end
end

--- Makes a texture from pixels.
---@param width integer
---@param height integer
---@param pixels string rows from the top, with a byte each of red, green, blue and alpha: see `string.char`
---@param filter? "smooth"|"nearest"
---@return td.Texture
function td.texture_create(width, height, pixels, filter)
    local where = "td.texture_create"
    check_pixels(pixels, arguments.integer(width, where, "width", 1, MAX_SIDE),
        arguments.integer(height, where, "height", 1, MAX_SIDE), where)
    local number = arguments.choice(filter or "smooth", where, "filter", FILTERS)
    return (wrap(native.tdi_view_texture_create(handle, width, height, pixels, number), where))
end

---@param texture any
---@param where string
---@return number, number
local function size_of(texture, where)
    if not native.tdi_view_texture_size(handle, handle_of(texture, where), numbers) then refuse(where) end
    return numbers[0], numbers[1]
end

--- A texture's width and height in pixels.
---@param texture td.Texture
---@return td.Vec2
function td.texture_size(texture)
    return (vectors.vec2(size_of(texture, "td.texture_size")))
end

--- Replaces all of a texture's pixels. Sprites drawn earlier keep the old ones.
---@param texture td.Texture
---@param pixels string as for `td.texture_create`
function td.texture_write(texture, pixels)
    local where = "td.texture_write"
    local width, height = size_of(texture, where)
    check_pixels(pixels, width, height, where)
    if not native.tdi_view_texture_write(handle, handle_of(texture, where), pixels) then refuse(where) end
end

--- Frees a texture before the view ends.
---@param texture td.Texture
function td.texture_destroy(texture)
    local where = "td.texture_destroy"
    if not native.tdi_view_texture_destroy(handle, handle_of(texture, where)) then refuse(where) end
end

---@class td.SpriteOptions
---@field angle? number radians
---@field tint? td.ColourLike multiplies its colours
---@field source? td.Vec2 the top left corner of the part to show, in pixels
---@field source_size? td.Vec2 of that part; default the rest

local sprite_options = calls.options("td.sprite", { "angle", "tint", "source", "source_size" })

local sprite = c.td_DrawSprite()

---@param to any a td_Vec2
---@param value any
---@param name string
local function put_point(to, value, name)
    ---@type any
    local point = vec2(value, "td.sprite", name)
    to.x, to.y = point.hidden_x, point.hidden_y
end

--- Draws a picture or a texture, or a part of it, round a centre. Nothing appears while a picture loads.
---@param image string|td.Texture the path of a picture, such as "assets/hero.png"
---@param centre td.Vec2
---@param size? td.Vec2 the full width and height; below 0 mirrors. A picture has its natural size by default
---@param options? td.SpriteOptions|number or just the angle
function td.sprite(image, centre, size, options)
    local is_picture = type(image) == "string"
    if not is_picture and not ffi.istype(Texture, image) then
        arguments.refuse(image, "td.sprite", "image", "the path of a picture, or a texture")
    end
    local id = is_picture and assets.argument(image, "td.sprite", "image") or handle_of(image, "td.sprite")
    ---@type any, any, any, any
    local angle, tint, source, source_size = 0, calls.WHITE, ZERO, ZERO
    if type(options) == "number" then
        angle = options
    elseif options ~= nil then
        options = sprite_options(options)
        angle, tint = options.angle or 0, arguments.colour(options.tint or tint, "td.sprite", "tint")
        source, source_size = options.source or ZERO, options.source_size or ZERO
    end
    put_point(sprite.centre, centre, "centre")
    local is_natural = is_picture and size == nil
    put_point(sprite.size, is_natural and ZERO or size, "size")
    put_point(sprite.source, source, "source")
    put_point(sprite.source_size, source_size, "source_size")
    local to = sprite.tint
    to.r, to.g, to.b, to.a = tint.hidden_r, tint.hidden_g, tint.hidden_b, tint.hidden_a
    sprite.angle = float(angle, "td.sprite", "angle")
    if not is_picture then
        if not draw_sprite(handle, id, sprite) then refuse("td.sprite") end
    elseif is_natural or sprite.size.x ~= 0 or sprite.size.y ~= 0 then -- C takes <0, 0> for the natural size
        if not draw_image(handle, id, sprite) then refuse("td.sprite") end
    end
end
