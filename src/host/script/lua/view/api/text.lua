-- Text in the engine's own font.
local arguments = require "arguments"
local c = require "generated.c"
local calls = require "view.calls"
local frame = require "view.frame"
local native = require "native"
local td = require "td"
local vectors = require "vectors"
local vm = require "vm"

local handle, numbers, set_space = vm.handle, calls.numbers, native.tdi_view_set_space

local SPACES = calls.SPACES
local ALIGNS = { left = c.TD_ALIGN_LEFT, centre = c.TD_ALIGN_CENTRE, right = c.TD_ALIGN_RIGHT }
local DEFAULT_SIZES = { [SPACES.world] = 0.5, [SPACES.screen] = 28 }

---@class td.TextOptions
---@field size? number the height of a line; default 28 on the screen, and 0.5 in the world
---@field colour? td.ColourLike default white
---@field align? "left"|"centre"|"right" which part of each line is at x; default "left"
---@field bold? boolean
---@field space? "screen"|"world" what the position and the size mean; default "screen"

local NAMES = { "size", "colour", "align", "bold", "space" }
local text_options, measure_options = calls.options("td.text", NAMES), calls.options("td.text_measure", NAMES)

---@param text any
---@param where string
---@return string
local function text_of(text, where)
    if text == nil then arguments.refuse(text, where, "text", "a string or a number") end
    return type(text) == "string" and text or vm.env.tostring(text)
end

---@param options table
---@param where string
---@return integer space
---@return number size
---@return boolean bold
local function font_of(options, where)
    local space = arguments.choice(options.space or "screen", where, "space", SPACES)
    return space, arguments.float(options.size or DEFAULT_SIZES[space], where, "size"),
        arguments.boolean(options.bold or false, where, "bold")
end

--- Draws text, with the top of its first line at y. It is in screen units from the top left, whatever
--- `td.set_space` says, unless `space` is "world". One vec2 may stand for x and y.
---@param text any a string, or anything that `tostring` takes; "\n" starts a line
---@param x number
---@param y number
---@param options? td.TextOptions
---@overload fun(text: any, position: td.Vec2, options?: td.TextOptions)
function td.text(text, x, y, options)
    text = text_of(text, "td.text")
    local given = options --[[@as any]]
    if type(x) == "cdata" then
        local position = arguments.vec2(x, "td.text", "position")
        x, y, given = position.x, position.y, y
    end
    x, y, given = arguments.float(x, "td.text", "x"), arguments.float(y, "td.text", "y"), text_options(given)
    local space, size, bold = font_of(given, "td.text")
    local align = arguments.choice(given.align or "left", "td.text", "align", ALIGNS)
    local ink = arguments.colour(given.colour or calls.WHITE, "td.text", "colour")
    set_space(handle, space)
    local drawn = native.tdi_view_text(handle, text, x, y, size, align, bold, ink.r, ink.g, ink.b, ink.a)
    set_space(handle, frame.space)
    if not drawn then calls.refuse("td.text") end
end

--- The width and height that `td.text` would give the text, with the same options.
---@param text any
---@param options? td.TextOptions
---@return td.Vec2
function td.text_measure(text, options)
    text = text_of(text, "td.text_measure")
    local space, size, bold = font_of(measure_options(options), "td.text_measure")
    set_space(handle, space)
    local measured = native.tdi_view_measure(handle, text, size, bold, numbers)
    set_space(handle, frame.space)
    if not measured then calls.refuse("td.text_measure") end
    return (vectors.vec2(numbers[0], numbers[1]))
end
