-- The methods of the values with four parts. Quaternions have more, which are generated.
local arguments = require "arguments"
local ffi = require "ffi"
local vectors = require "vectors"

local number, refuse = arguments.any_number, arguments.refuse
local istype, sqrt = ffi.istype, math.sqrt
local vec3, vec4, quat, colour = vectors.vec3, vectors.vec4, vectors.quat, vectors.colour

---@param value any
---@param where string
---@param name string
---@return number, number, number, number
local function vec4_parts(value, where, name)
    if not istype(vec4, value) then refuse(value, where, name, "a vec4") end
    return value.hidden_x, value.hidden_y, value.hidden_z, value.hidden_w
end

---A vector of four numbers, with the operators of td.Vec2.
---@class td.Vec4
---@field x number
---@field y number
---@field z number
---@field w number
---@field hidden_x number
---@field hidden_y number
---@field hidden_z number
---@field hidden_w number
---@operator add(td.Vec4): td.Vec4
---@operator sub(td.Vec4): td.Vec4
---@operator mul(td.Vec4|number): td.Vec4
---@operator div(td.Vec4|number): td.Vec4
---@operator unm: td.Vec4
---@operator concat(any): string
local Vec4 = vectors.methods.vec4

---The parts as separate numbers.
---@return number x
---@return number y
---@return number z
---@return number w
function Vec4:unpack()
    local x, y, z, w = vec4_parts(self, "vec4:unpack", "self")
    return x, y, z, w
end

---@return number
function Vec4:length()
    local x, y, z, w = vec4_parts(self, "vec4:length", "self")
    return (sqrt(x * x + y * y + z * z + w * w))
end

---@param other td.Vec4
---@return number
function Vec4:dot(other)
    local x, y, z, w = vec4_parts(self, "vec4:dot", "self")
    local x2, y2, z2, w2 = vec4_parts(other, "vec4:dot", "other")
    return x * x2 + y * y2 + z * z2 + w * w2
end

---From this at 0 to `other` at 1. `t` is not clamped.
---@param other td.Vec4
---@param t number
---@return td.Vec4
function Vec4:lerp(other, t)
    local x, y, z, w = vec4_parts(self, "vec4:lerp", "self")
    local x2, y2, z2, w2 = vec4_parts(other, "vec4:lerp", "other")
    t = number(t, "vec4:lerp", "t")
    return (vec4(x + (x2 - x) * t, y + (y2 - y) * t, z + (z2 - z) * t, w + (w2 - w) * t))
end

---A colour, a CSS name such as "gold", or "#rgb", "#rrggbb" or `{r, g, b}` with an optional alpha.
---@alias td.ColourLike td.Colour|td.ColourName|string|number[]

---@param value any
---@param where string
---@param name string
---@return number, number, number, number
local function colour_parts(value, where, name)
    if not istype(colour, value) then refuse(value, where, name, "a colour") end
    return value.hidden_r, value.hidden_g, value.hidden_b, value.hidden_a
end

---sRGB and alpha from 0 to 1, not premultiplied. Its operators are those of td.Vec2, on all four parts.
---@class td.Colour
---@field r number
---@field g number
---@field b number
---@field a number
---@field hidden_r number
---@field hidden_g number
---@field hidden_b number
---@field hidden_a number
---@operator add(td.Colour): td.Colour
---@operator sub(td.Colour): td.Colour
---@operator mul(td.Colour|number): td.Colour
---@operator div(td.Colour|number): td.Colour
---@operator unm: td.Colour
---@operator concat(any): string
local Colour = vectors.methods.colour

---The parts as separate numbers.
---@return number r
---@return number g
---@return number b
---@return number a
function Colour:unpack()
    local r, g, b, a = colour_parts(self, "colour:unpack", "self")
    return r, g, b, a
end

---Mixes the sRGB values, as paint programs do.
---@param other td.ColourLike
---@param t number
---@return td.Colour
function Colour:lerp(other, t)
    local r, g, b, a = colour_parts(self, "colour:lerp", "self")
    local r2, g2, b2, a2 = arguments.colour(other, "colour:lerp", "other"):unpack()
    t = number(t, "colour:lerp", "t")
    return (colour(r + (r2 - r) * t, g + (g2 - g) * t, b + (b2 - b) * t, a + (a2 - a) * t))
end

---@param value any
---@param where string
---@param name string
---@return number, number, number, number
local function quat_parts(value, where, name)
    if not istype(quat, value) then refuse(value, where, name, "a quat") end
    return value.hidden_x, value.hidden_y, value.hidden_z, value.hidden_w
end

---A 3D rotation, when of length 1. `a * b` rotates by `b` and then by `a`, and `q * v` rotates a vector.
---@class td.Quat
---@field x number
---@field y number
---@field z number
---@field w number
---@field hidden_x number
---@field hidden_y number
---@field hidden_z number
---@field hidden_w number
---@operator add(td.Quat): td.Quat
---@operator sub(td.Quat): td.Quat
---@operator mul(td.Quat|number): td.Quat
---@operator mul(td.Vec3): td.Vec3
---@operator div(number): td.Quat
---@operator unm: td.Quat
---@operator concat(any): string
local Quat = vectors.methods.quat

---The parts as separate numbers.
---@return number x
---@return number y
---@return number z
---@return number w
function Quat:unpack()
    local x, y, z, w = quat_parts(self, "quat:unpack", "self")
    return x, y, z, w
end

---@param other td.Quat
---@return number
function Quat:dot(other)
    local x, y, z, w = quat_parts(self, "quat:dot", "self")
    local x2, y2, z2, w2 = quat_parts(other, "quat:dot", "other")
    return x * x2 + y * y2 + z * z2 + w * w2
end

---The opposite rotation.
---@return td.Quat
function Quat:conjugate()
    local x, y, z, w = quat_parts(self, "quat:conjugate", "self")
    return (quat(-x, -y, -z, w))
end

---@param v td.Vec3
---@return td.Vec3
function Quat:rotate(v)
    local x, y, z, w = quat_parts(self, "quat:rotate", "self")
    local axis = vec3(x, y, z)
    local swing = axis:cross(arguments.vec3(v, "quat:rotate", "v")) * 2
    return v + swing * w + axis:cross(swing)
end
