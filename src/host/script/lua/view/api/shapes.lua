-- Shapes. Positions and sizes are metres through the camera, unless td.set_space() says otherwise.
local arguments = require "arguments"
local calls = require "view.calls"
local native = require "native"
local td = require "td"
local vm = require "vm"

local handle, refuse, type = vm.handle, calls.refuse, type
local float, vec2, to_colour, WHITE = arguments.float, arguments.vec2, arguments.colour, calls.WHITE
local draw_circle, draw_glow, draw_ring = native.tdi_view_circle, native.tdi_view_glow, native.tdi_view_ring
local draw_arc, draw_line, draw_box = native.tdi_view_arc, native.tdi_view_line, native.tdi_view_box

--- A colour value, a CSS name such as "gold", "#rrggbb", "#rrggbbaa", or `{r, g, b}` with an optional alpha.
---@alias td.Paint td.Colour|string|number[]

---@param value any
---@param where string
---@return number, number, number, number
local function parts_of(value, where)
    ---@type any
    local colour = value == nil and WHITE or to_colour(value, where, "colour")
    return colour.hidden_r, colour.hidden_g, colour.hidden_b, colour.hidden_a
end

---@param value any
---@param where string
---@param name string
---@return number, number
local function point_of(value, where, name)
    ---@type any
    local point = vec2(value, where, name)
    return point.hidden_x, point.hidden_y
end

--- Fills the screen beneath the entities, and wipes what else has been drawn. Every frame starts black.
---@param colour td.Paint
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
---@param colour? td.Paint default white, here and in the other shapes
function td.circle(centre, radius, colour)
    local x, y = point_of(centre, "td.circle", "centre")
    local r, g, b, a = parts_of(colour, "td.circle")
    if not draw_circle(handle, x, y, float(radius, "td.circle", "radius"), r, g, b, a) then
        refuse("td.circle")
    end
end

--- Draws a soft spot that fades to nothing at `radius`.
---@param centre td.Vec2
---@param radius number
---@param colour? td.Paint
function td.glow(centre, radius, colour)
    local x, y = point_of(centre, "td.glow", "centre")
    local r, g, b, a = parts_of(colour, "td.glow")
    if not draw_glow(handle, x, y, float(radius, "td.glow", "radius"), r, g, b, a) then refuse("td.glow") end
end

--- Draws a band round a circle.
---@param centre td.Vec2
---@param radius number
---@param thickness number half of it is on each side of `radius`
---@param colour? td.Paint
function td.ring(centre, radius, thickness, colour)
    local x, y = point_of(centre, "td.ring", "centre")
    radius, thickness = float(radius, "td.ring", "radius"), float(thickness, "td.ring", "thickness")
    local r, g, b, a = parts_of(colour, "td.ring")
    if not draw_ring(handle, x, y, radius, thickness, r, g, b, a) then refuse("td.ring") end
end

--- Draws the part of a ring from the angle `start` to `start + sweep`, with round ends.
---@param centre td.Vec2
---@param radius number
---@param thickness number
---@param start number radians
---@param sweep number radians
---@param colour? td.Paint
function td.arc(centre, radius, thickness, start, sweep, colour)
    local x, y = point_of(centre, "td.arc", "centre")
    radius, thickness = float(radius, "td.arc", "radius"), float(thickness, "td.arc", "thickness")
    start, sweep = float(start, "td.arc", "start"), float(sweep, "td.arc", "sweep")
    local r, g, b, a = parts_of(colour, "td.arc")
    if not draw_arc(handle, x, y, radius, thickness, start, sweep, r, g, b, a) then refuse("td.arc") end
end

--- Draws a line with round ends.
---@param from td.Vec2
---@param to td.Vec2
---@param thickness number
---@param colour? td.Paint
function td.line(from, to, thickness, colour)
    local x, y = point_of(from, "td.line", "from")
    local to_x, to_y = point_of(to, "td.line", "to")
    thickness = float(thickness, "td.line", "thickness")
    local r, g, b, a = parts_of(colour, "td.line")
    if not draw_line(handle, x, y, to_x, to_y, thickness, r, g, b, a) then refuse("td.line") end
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
---@param colour? td.Paint
---@param options? td.BoxOptions|number or just the angle
function td.box(centre, size, colour, options)
    local x, y = point_of(centre, "td.box", "centre")
    local width, height = point_of(size, "td.box", "size")
    local r, g, b, a = parts_of(colour, "td.box")
    local angle, corner, outline, blur = 0.0, 0.0, 0.0, 0.0
    if type(options) == "number" then
        angle = options
    elseif options ~= nil then
        options = box_options(options)
        angle, corner = float(options.angle or 0, "td.box", "angle"), float(options.corner or 0, "td.box", "corner")
        outline = float(options.outline or 0, "td.box", "outline")
        blur = float(options.blur or 0, "td.box", "blur")
    end
    if not draw_box(handle, x, y, width, height, angle, corner, outline, blur, r, g, b, a) then
        refuse("td.box")
    end
end
