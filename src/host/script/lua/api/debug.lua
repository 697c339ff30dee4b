-- Debug shapes.
local arguments = require "arguments"
local c = require "generated.c"
local native = require "native"
local text_of = require("library.text").tostring
local vm = require "vm"

---@class td
local td = require "td"

local handle, float, vec2, submit = vm.handle, arguments.float, arguments.vec2, native.tdi_lua_debug

local LINE, ARROW, CIRCLE = c.TD_DEBUG_LINE, c.TD_DEBUG_ARROW, c.TD_DEBUG_CIRCLE
local BOX, TEXT = c.TD_DEBUG_BOX, c.TD_DEBUG_TEXT

---@param where string
---@param kind integer
---@param at td.Vec2
---@param u number
---@param v number
---@param angle number
---@param colour any
---@param text string?
local function draw(where, kind, at, u, v, angle, colour, text)
    local r, g, b, a = 0.2, 1.0, 0.3, 1.0
    if colour ~= nil then
        local given = arguments.colour(colour, where, "colour")
        r, g, b, a = given.r, given.g, given.b, given.a
    end
    submit(handle, kind, at.x, at.y, u, v, angle, r, g, b, a, text)
    vm.check()
end

--- Shows a line in the world until the next tick has ended. It is not state, and needs no declaration.
---@param from td.Vec2
---@param to td.Vec2
---@param colour? td.ColourLike Green by default.
function td.debug_line(from, to, colour)
    from, to = vec2(from, "td.debug_line", "from"), vec2(to, "td.debug_line", "to")
    draw("td.debug_line", LINE, from, to.x, to.y, 0, colour)
end

--- Like `td.debug_line`, with a head at `to`.
---@param from td.Vec2
---@param to td.Vec2
---@param colour? td.ColourLike
function td.debug_arrow(from, to, colour)
    from, to = vec2(from, "td.debug_arrow", "from"), vec2(to, "td.debug_arrow", "to")
    draw("td.debug_arrow", ARROW, from, to.x, to.y, 0, colour)
end

--- Like `td.debug_line`, for the outline of a circle.
---@param centre td.Vec2
---@param radius number
---@param colour? td.ColourLike
function td.debug_circle(centre, radius, colour)
    local where = "td.debug_circle"
    draw(where, CIRCLE, vec2(centre, where, "centre"), float(radius, where, "radius"), 0, 0, colour)
end

--- Like `td.debug_line`, for the outline of a box.
---@param centre td.Vec2
---@param size td.Vec2 The full width and height.
---@param colour? td.ColourLike
---@param angle? number
function td.debug_box(centre, size, colour, angle)
    local where = "td.debug_box"
    centre, size = vec2(centre, where, "centre"), vec2(size, where, "size")
    draw(where, BOX, centre, size.x, size.y, float(angle or 0, where, "angle"), colour)
end

--- Like `td.debug_line`, for a label.
---@param text any A string, or anything that `tostring` takes.
---@param position td.Vec2
---@param colour? td.ColourLike
function td.debug_text(text, position, colour)
    draw("td.debug_text", TEXT, vec2(position, "td.debug_text", "position"), 0, 0, 0, colour, text_of(text))
end

--- Prints each message, event and command that passes a filter such as `"Damage, events, -Step*"`; nil ends
--- that. Call it in `sim.lua` below the declarations, in a test or in the console.
---@param filter string?
function td.log_bus(filter)
    if filter ~= nil and type(filter) ~= "string" then
        vm.fail("td.log_bus: the filter is a %s; expected a string or nil", type(filter))
    end
    if (not vm.loading or vm.role == "first") and not native.tdi_lua_log_bus(handle, filter) then
        vm.raise()
    end
end
