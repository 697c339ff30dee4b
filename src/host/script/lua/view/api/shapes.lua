-- Shapes. Positions and sizes are metres through the camera, unless td.set_space() says otherwise.
local arguments = require "arguments"
local calls = require "view.calls"
local native = require "native"
local queue = require "view.queue"
local td = require "td"
local vm = require "vm"

local handle, refuse, type = vm.handle, calls.refuse, type
local float, vec2, to_colour, WHITE = arguments.float, arguments.vec2, arguments.colour, calls.WHITE
local add = queue.add

---@param value any
---@param where string
---@return td.Colour
local function colour_of(value, where)
    return value == nil and WHITE or (to_colour(value, where, "colour"))
end

--- Fills the screen beneath the entities, and wipes what else has been drawn. Every frame starts black.
---@param colour td.ColourLike
function td.clear(colour)
    ---@type any
    local c = to_colour(colour, "td.clear", "colour")
    if not native.tdi_view_clear(handle, c.hidden_r, c.hidden_g, c.hidden_b, c.hidden_a) then
        refuse("td.clear")
    end
end

--- Draws a disc. Thousands in a row are cheap.
---@param centre td.Vec2
---@param radius number
---@param colour? td.ColourLike default white, here and in the other shapes
function td.circle(centre, radius, colour)
    local where = "td.circle"
    centre, radius = vec2(centre, where, "centre"), float(radius, where, "radius")
    add(where, queue.CIRCLE, centre, colour_of(colour, where), radius >= 0, radius, 0, 0, 0, 0, 0)
end

--- Draws a soft spot that fades to nothing at `radius`.
---@param centre td.Vec2
---@param radius number
---@param colour? td.ColourLike
function td.glow(centre, radius, colour)
    local where = "td.glow"
    centre, radius = vec2(centre, where, "centre"), float(radius, where, "radius")
    add(where, queue.GLOW, centre, colour_of(colour, where), radius >= 0, radius, 0, 0, 0, 0, 0)
end

--- Draws a band round a circle.
---@param centre td.Vec2
---@param radius number
---@param thickness number half of it is on each side of `radius`
---@param colour? td.ColourLike
function td.ring(centre, radius, thickness, colour)
    local where = "td.ring"
    centre, radius = vec2(centre, where, "centre"), float(radius, where, "radius")
    thickness = float(thickness, where, "thickness")
    local fit = radius >= 0 and thickness >= 0
    add(where, queue.RING, centre, colour_of(colour, where), fit, radius, thickness, 0, 0, 0, 0)
end

--- Draws the part of a ring from the angle `start` to `start + sweep`, with round ends.
---@param centre td.Vec2
---@param radius number
---@param thickness number
---@param start number radians
---@param sweep number radians
---@param colour? td.ColourLike
function td.arc(centre, radius, thickness, start, sweep, colour)
    local where = "td.arc"
    centre, radius = vec2(centre, where, "centre"), float(radius, where, "radius")
    thickness = float(thickness, where, "thickness")
    start, sweep = float(start, where, "start"), float(sweep, where, "sweep")
    local fit = radius >= 0 and thickness >= 0
    add(where, queue.ARC, centre, colour_of(colour, where), fit, radius, thickness, start, sweep, 0, 0)
end

--- Draws a line with round ends.
---@param from td.Vec2
---@param to td.Vec2
---@param thickness number
---@param colour? td.ColourLike
function td.line(from, to, thickness, colour)
    local where = "td.line"
    from, to = vec2(from, where, "from"), vec2(to, where, "to")
    thickness = float(thickness, where, "thickness")
    add(where, queue.LINE, from, colour_of(colour, where), thickness >= 0, to.x, to.y, thickness, 0, 0, 0)
end

---@class td.BoxOptions
---@field angle? number radians
---@field corner? number the radius of the corners
---@field outline? number draws only a band this thick inside the edge
---@field blur? number the width over which the edges fade, for shadows and halos

local box_options = calls.options("td.box", { "angle", "corner", "outline", "blur" })

--- Draws a box round its centre.
---@param centre td.Vec2
---@param size td.Vec2 the full width and height
---@param colour? td.ColourLike
---@param options? td.BoxOptions|number or just the angle
function td.box(centre, size, colour, options)
    local where = "td.box"
    centre, size = vec2(centre, where, "centre"), vec2(size, where, "size")
    local angle, corner, outline, blur = 0.0, 0.0, 0.0, 0.0
    if type(options) == "number" then
        angle = float(options, where, "angle")
    elseif options ~= nil then
        options = box_options(options)
        angle, corner = float(options.angle or 0, where, "angle"), float(options.corner or 0, where, "corner")
        outline, blur = float(options.outline or 0, where, "outline"), float(options.blur or 0, where, "blur")
    end
    local fit = size.x >= 0 and size.y >= 0 and corner >= 0 and outline >= 0 and blur >= 0
    add(where, queue.BOX, centre, colour_of(colour, where), fit, size.x, size.y, angle, corner, outline, blur)
end
