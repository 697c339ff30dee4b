-- The camera, and how drawing reaches the screen.
local arguments = require "arguments"
local c = require "generated.c"
local calls = require "view.calls"
local frame = require "view.frame"
local native = require "native"
local td = require "td"
local vectors = require "vectors"
local vm = require "vm"

local handle, numbers, refuse, vec2 = vm.handle, calls.numbers, calls.refuse, vectors.vec2

local BLENDS = { over = c.TD_BLEND_OVER, add = c.TD_BLEND_ADD }

--- Where the camera is. At first it shows 16 by 9 metres round <0, 0>.
---@return td.Vec2 centre
---@return td.Vec2 size
---@return number angle
function td.camera()
    native.tdi_view_camera(handle, numbers)
    return vec2(numbers[0], numbers[1]), vec2(numbers[2], numbers[3]), numbers[4]
end

--- Moves the camera, for this frame and later ones. Call it before the frame's first drawing, so that the
--- entities are seen through it too.
---@param centre td.Vec2 the point in the middle of the screen
---@param size? td.Vec2 the metres that are always in view; default as it was
---@param angle? number anticlockwise; default as it was
function td.set_camera(centre, size, angle)
    local where = "td.set_camera"
    local _, old_size, old_angle = td.camera()
    if type(size) == "number" then
        vm.fail("%s: 'size' must be a vec2, not %s. If that is the angle which td.pose also returns, leave "
            .. "it out with brackets: td.set_camera((td.pose(e)))", where, vm.show(size))
    end
    centre, size = arguments.vec2(centre, where, "centre"), arguments.vec2(size or old_size, where, "size")
    angle = arguments.float(angle or old_angle, where, "angle")
    if not native.tdi_view_set_camera(handle, centre.x, centre.y, size.x, size.y, angle) then
        refuse(where)
    end
end

--- The screen units in a metre.
---@return number
function td.camera_scale()
    native.tdi_view_camera(handle, numbers)
    return numbers[5]
end

--- Where a point of the world is on the screen.
---@param point td.Vec2
---@return td.Vec2
function td.to_screen(point)
    point = arguments.vec2(point, "td.to_screen", "point")
    native.tdi_view_convert(handle, false, point.x, point.y, numbers)
    return (vec2(numbers[0], numbers[1]))
end

--- Where a point of the screen is in the world.
---@param point td.Vec2
---@return td.Vec2
function td.to_world(point)
    point = arguments.vec2(point, "td.to_world", "point")
    native.tdi_view_convert(handle, true, point.x, point.y, numbers)
    return (vec2(numbers[0], numbers[1]))
end

--- Says what the positions and sizes of shapes and sprites mean: metres, y-up, through the camera, or screen
--- units, y-down from the top left. Each draw function starts in "world".
---@param space "world"|"screen"
function td.set_space(space)
    frame.space = arguments.choice(space, "td.set_space", "space", calls.SPACES)
    if not native.tdi_view_set_space(handle, frame.space) then refuse("td.set_space") end
end

--- Says whether drawing covers what is there, as paint does, or adds to it, as light does. Each draw function
--- starts with "over".
---@param blend "over"|"add"
function td.set_blend(blend)
    if not native.tdi_view_set_blend(handle, arguments.choice(blend, "td.set_blend", "blend", BLENDS)) then
        refuse("td.set_blend")
    end
end

--- The window's width and height in screen units.
---@return td.Vec2
function td.screen_size()
    native.tdi_view_screen(handle, numbers)
    return (vec2(numbers[0], numbers[1]))
end

--- The pixels in a screen unit: 1, or more on a high-DPI display.
---@return number
function td.screen_density()
    native.tdi_view_screen(handle, numbers)
    return numbers[2]
end

local counts = c.td_DrawCounts()

--- What the last frame cost.
---@return integer draw_calls
---@return integer drawn shapes, sprites and glyphs
---@return integer culled those left out because they were off the screen
function td.draw_counts()
    native.tdi_view_counts(handle, counts)
    return counts.draw_calls, counts.drawn, counts.culled
end
