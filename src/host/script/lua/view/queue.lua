-- Shapes wait here until C next touches the canvas. After a call to C, LuaJIT reads all memory afresh, and so
-- has to allocate the vectors and references that a loop still holds.
local calls = require "view.calls"
local ffi = require "ffi"
local native = require "native"
local vm = require "vm"

local CAPACITY = 4096

local handle, drain, draw_now = vm.handle, native.tdi_view_drain, native.tdi_view_draw_now
local use_queue = native.tdi_view_use_queue

-- As in view/state.h.
ffi.cdef [[
struct tdi_QueuedShape { int32_t kind; float x, y, r, g, b, a, numbers[6]; };
struct tdi_ShapeQueue { int32_t count; bool in_frame; struct tdi_QueuedShape shapes[?]; };
]]

---@type any
local waiting = ffi.new("struct tdi_ShapeQueue", CAPACITY)

local queue = { CIRCLE = 0, GLOW = 1, RING = 2, ARC = 3, LINE = 4, BOX = 5 }

function queue.open()
    use_queue(handle, waiting)
end

function queue.begin_frame()
    waiting.in_frame = true
end

--- A shape that C might refuse is drawn at once, so that the error has its line.
---@param where string
---@param kind integer
---@param at any a vec2
---@param colour any
---@param lengths_fit boolean whether those of the numbers that are lengths are 0 or more
---@param n1 number the rest are as view/queue.c reads them, and finite as floats unless they are a vec2's
---@param n2 number
---@param n3 number
---@param n4 number
---@param n5 number
---@param n6 number
function queue.add(where, kind, at, colour, lengths_fit, n1, n2, n3, n4, n5, n6)
    local x, y = at.hidden_x, at.hidden_y
    local r, g, b, a = colour.hidden_r, colour.hidden_g, colour.hidden_b, colour.hidden_a
    if waiting.count == CAPACITY then drain(handle) end
    local count = waiting.count
    local shape = waiting.shapes[count]
    local n = shape.numbers
    shape.kind, shape.x, shape.y, shape.r, shape.g, shape.b, shape.a = kind, x, y, r, g, b, a
    n[0], n[1], n[2], n[3], n[4], n[5] = n1, n2, n3, n4, n5, n6
    local squares = x * x + y * y + r * r + g * g + b * b + a * a + n1 * n1 + n2 * n2
    if lengths_fit and squares < 1e70 and waiting.in_frame then
        waiting.count = count + 1
    elseif not draw_now(handle, shape) then
        calls.refuse(where)
    end
end

return queue
