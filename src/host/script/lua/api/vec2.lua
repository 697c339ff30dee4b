-- The methods of 2D vectors.
local arguments = require "arguments"
local ffi = require "ffi"
local native = require "native"
local vectors = require "vectors"

local number, refuse = arguments.any_number, arguments.refuse
local istype, sqrt, vec2 = ffi.istype, math.sqrt, vectors.vec2
local atan2, cos, sin = native.td_atan2, native.td_cos, native.td_sin

---@param value any
---@param where string
---@param name string
---@return number, number
local function vec2_parts(value, where, name)
    if not istype(vec2, value) then refuse(value, where, name, "a vec2") end
    return value.hidden_x, value.hidden_y
end

---A 2D vector. It is a value, like a number: operators and methods make new ones, and `==` compares the
---parts. `*` and `/` take a number, or work part by part.
---@class td.Vec2
---@field x number
---@field y number
---@field hidden_x number
---@field hidden_y number
---@operator add(td.Vec2): td.Vec2
---@operator sub(td.Vec2): td.Vec2
---@operator mul(td.Vec2|number): td.Vec2
---@operator div(td.Vec2|number): td.Vec2
---@operator unm: td.Vec2
---@operator concat(any): string
local Vec2 = vectors.methods.vec2

---The parts as separate numbers.
---@return number x
---@return number y
function Vec2:unpack()
    local x, y = vec2_parts(self, "vec2:unpack", "self")
    return x, y
end

---@return number
function Vec2:length()
    local x, y = vec2_parts(self, "vec2:length", "self")
    return (sqrt(x * x + y * y))
end

---@return number
function Vec2:length_squared()
    local x, y = vec2_parts(self, "vec2:length_squared", "self")
    return x * x + y * y
end

---@param other td.Vec2
---@return number
function Vec2:distance(other)
    local x, y = vec2_parts(self, "vec2:distance", "self")
    local x2, y2 = vec2_parts(other, "vec2:distance", "other")
    x, y = x - x2, y - y2
    return (sqrt(x * x + y * y))
end

---Of length 1. Zero stays zero.
---@return td.Vec2
function Vec2:normalized()
    local x, y = vec2_parts(self, "vec2:normalized", "self")
    local length = sqrt(x * x + y * y)
    if length > 0 then return (vec2(x / length, y / length)) end
    return (vec2(0, 0))
end

---The same direction, and no longer than `most`.
---@param most number
---@return td.Vec2
function Vec2:limited(most)
    local x, y = vec2_parts(self, "vec2:limited", "self")
    local length = sqrt(x * x + y * y)
    local share = 1
    if length > number(most, "vec2:limited", "most") then share = most > 0 and most / length or 0 end
    return (vec2(x * share, y * share))
end

---@param other td.Vec2
---@return number
function Vec2:dot(other)
    local x, y = vec2_parts(self, "vec2:dot", "self")
    local x2, y2 = vec2_parts(other, "vec2:dot", "other")
    return x * x2 + y * y2
end

---From this at 0 to `other` at 1. `t` is not clamped.
---@param other td.Vec2
---@param t number
---@return td.Vec2
function Vec2:lerp(other, t)
    local x, y = vec2_parts(self, "vec2:lerp", "self")
    local x2, y2 = vec2_parts(other, "vec2:lerp", "other")
    t = number(t, "vec2:lerp", "t")
    return (vec2(x + (x2 - x) * t, y + (y2 - y) * t))
end

---Moved by `step` towards `target` but not past it.
---@param target td.Vec2
---@param step number
---@return td.Vec2
function Vec2:move_towards(target, step)
    local x, y = vec2_parts(self, "vec2:move_towards", "self")
    local x2, y2 = vec2_parts(target, "vec2:move_towards", "target")
    local dx, dy = x2 - x, y2 - y
    local gap = sqrt(dx * dx + dy * dy)
    if gap <= number(step, "vec2:move_towards", "step") or gap == 0 then return (vec2(x2, y2)) end
    return (vec2(x + dx / gap * step, y + dy / gap * step))
end

---The lesser of each part.
---@param other td.Vec2
---@return td.Vec2
function Vec2:min(other)
    local x, y = vec2_parts(self, "vec2:min", "self")
    local x2, y2 = vec2_parts(other, "vec2:min", "other")
    return (vec2(x < x2 and x or x2, y < y2 and y or y2))
end

---The greater of each part.
---@param other td.Vec2
---@return td.Vec2
function Vec2:max(other)
    local x, y = vec2_parts(self, "vec2:max", "self")
    local x2, y2 = vec2_parts(other, "vec2:max", "other")
    return (vec2(x > x2 and x or x2, y > y2 and y or y2))
end

---Positive when `other` is anticlockwise of this.
---@param other td.Vec2
---@return number
function Vec2:cross(other)
    local x, y = vec2_parts(self, "vec2:cross", "self")
    local x2, y2 = vec2_parts(other, "vec2:cross", "other")
    return x * y2 - y * x2
end

---A quarter turn anticlockwise.
---@return td.Vec2
function Vec2:perpendicular()
    local x, y = vec2_parts(self, "vec2:perpendicular", "self")
    return (vec2(-y, x))
end

---From the x axis, -pi to pi.
---@return number
function Vec2:angle()
    local x, y = vec2_parts(self, "vec2:angle", "self")
    return (atan2(y + 0, x + 0))
end

---Turned anticlockwise by `angle` radians.
---@param angle number
---@return td.Vec2
function Vec2:rotate(angle)
    local x, y = vec2_parts(self, "vec2:rotate", "self")
    angle = number(angle, "vec2:rotate", "angle") + 0
    local cosine, sine = cos(angle), sin(angle)
    return (vec2(cosine * x - sine * y, sine * x + cosine * y))
end
