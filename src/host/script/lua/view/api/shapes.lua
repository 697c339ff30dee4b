-- Shapes. Positions and sizes are metres through the camera, unless td.set_space() says otherwise.
local arguments = require "arguments"
local bit = require "bit"
local calls = require "view.calls"
local constants = require "generated.c"
local ffi = require "ffi"
local guards = require "guards"
local native = require "native"
local queue = require "view.queue"
local td = require "td"
local vectors = require "vectors"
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

--- Draws a capsule, which is upright before it is turned, as a collider is.
---@param centre td.Vec2
---@param radius number
---@param height number with both caps
---@param colour? td.ColourLike
---@param angle? number radians
function td.capsule(centre, radius, height, colour, angle)
    local where = "td.capsule"
    centre, angle = vec2(centre, where, "centre"), float(angle or 0, where, "angle")
    radius, height = float(radius, where, "radius"), float(height, where, "height")
    if radius < 0 then arguments.refuse(radius, where, "radius", "0 or more") end
    if height < 0 then arguments.refuse(height, where, "height", "0 or more") end
    local width = float(2 * radius, where, "radius")
    add(where, queue.BOX, centre, colour_of(colour, where), true, width, math.max(height, width),
        angle, radius, 0, 0)
end

local MAX_POINTS, ORIGIN = constants.TD_MAX_POLYGON_POINTS, vectors.vec2(0, 0)
---@type any
local corners = ffi.typeof("$[?]", constants.td_Vec2)(MAX_POINTS)

--- Fills an outline, convex or not, that does not cross itself.
---@param points td.Vec2[] 3 to 1,024, in either direction; the `points` of a `td.Outline` will do
---@param colour? td.ColourLike
---@param position? td.Vec2 where the points' origin goes, as in `td.polygon(points, "gold", td.pose(e))`
---@param angle? number radians, about that origin
function td.polygon(points, colour, position, angle)
    local where = "td.polygon"
    if vm.env.type(points) ~= "table" then arguments.refuse(points, where, "points", "a list of vec2") end
    local count = type(points) == "table" and guards.length(points) or #points
    for i = 1, math.min(count, MAX_POINTS) do
        ---@type any
        local point = points[i]
        if not (ffi.istype(vectors.vec2, point) and point.hidden_x * 0 + point.hidden_y * 0 == 0) then
            arguments.refuse(point, where, "points[" .. i .. "]", "a finite vec2")
        end
        corners[i - 1].x, corners[i - 1].y = point.hidden_x, point.hidden_y
    end
    ---@type any, any
    local at, c = vec2(position or ORIGIN, where, "position"), colour_of(colour, where)
    if not native.tdi_view_polygon(handle, corners, count, at.hidden_x, at.hidden_y,
            float(angle or 0, where, "angle"), c.hidden_r, c.hidden_g, c.hidden_b, c.hidden_a) then
        refuse(where)
    end
end

local PARTS = {
    colliders = constants.TD_SHOW_COLLIDERS, contacts = constants.TD_SHOW_CONTACTS,
    joints = constants.TD_SHOW_JOINTS, centres = constants.TD_SHOW_CENTRES, bounds = constants.TD_SHOW_BOUNDS,
}

--- Shows what physics sees, from the frame after the first call. F4 does the same in any game.
---@param ... "colliders"|"contacts"|"joints"|"centres"|"bounds" default all but the bounds
function td.draw_physics(...)
    local parts = select("#", ...) == 0 and constants.TD_SHOW_USUAL or 0
    for i = 1, select("#", ...) do
        parts = bit.bor(parts, arguments.choice(select(i, ...), "td.draw_physics", "part", PARTS))
    end
    if not native.td_draw_physics(native.tdi_view_canvas(handle), parts) then refuse("td.draw_physics") end
end
