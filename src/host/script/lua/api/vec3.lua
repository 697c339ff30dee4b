-- The methods of 3D vectors.
local arguments = require "arguments"
local ffi = require "ffi"
local vectors = require "vectors"

local number, refuse = arguments.any_number, arguments.refuse
local istype, sqrt, vec3 = ffi.istype, math.sqrt, vectors.vec3

---@param value any
---@param where string
---@param name string
---@return number, number, number
local function vec3_parts(value, where, name)
    if not istype(vec3, value) then refuse(value, where, name, "a vec3") end
    return value.hidden_x, value.hidden_y, value.hidden_z
end

---A 3D vector, with the operators of td.Vec2. Axes are right-handed.
---@class td.Vec3
---@field x number
---@field y number
---@field z number
---@field hidden_x number
---@field hidden_y number
---@field hidden_z number
---@operator add(td.Vec3): td.Vec3
---@operator sub(td.Vec3): td.Vec3
---@operator mul(td.Vec3|number): td.Vec3
---@operator div(td.Vec3|number): td.Vec3
---@operator unm: td.Vec3
---@operator concat(any): string
local Vec3 = vectors.methods.vec3

---The parts as separate numbers.
---@return number x
---@return number y
---@return number z
function Vec3:unpack()
    local x, y, z = vec3_parts(self, "vec3:unpack", "self")
    return x, y, z
end

---@return number
function Vec3:length()
    local x, y, z = vec3_parts(self, "vec3:length", "self")
    return (sqrt(x * x + y * y + z * z))
end

---@return number
function Vec3:length_squared()
    local x, y, z = vec3_parts(self, "vec3:length_squared", "self")
    return x * x + y * y + z * z
end

---@param other td.Vec3
---@return number
function Vec3:distance(other)
    local x, y, z = vec3_parts(self, "vec3:distance", "self")
    local x2, y2, z2 = vec3_parts(other, "vec3:distance", "other")
    x, y, z = x - x2, y - y2, z - z2
    return (sqrt(x * x + y * y + z * z))
end

---Of length 1. Zero stays zero.
---@return td.Vec3
function Vec3:normalized()
    local x, y, z = vec3_parts(self, "vec3:normalized", "self")
    local length = sqrt(x * x + y * y + z * z)
    if length > 0 then return (vec3(x / length, y / length, z / length)) end
    return (vec3(0, 0, 0))
end

---The same direction, and no longer than `most`.
---@param most number
---@return td.Vec3
function Vec3:limited(most)
    local x, y, z = vec3_parts(self, "vec3:limited", "self")
    local length = sqrt(x * x + y * y + z * z)
    local share = 1
    if length > number(most, "vec3:limited", "most") then share = most > 0 and most / length or 0 end
    return (vec3(x * share, y * share, z * share))
end

---@param other td.Vec3
---@return number
function Vec3:dot(other)
    local x, y, z = vec3_parts(self, "vec3:dot", "self")
    local x2, y2, z2 = vec3_parts(other, "vec3:dot", "other")
    return x * x2 + y * y2 + z * z2
end

---From this at 0 to `other` at 1. `t` is not clamped.
---@param other td.Vec3
---@param t number
---@return td.Vec3
function Vec3:lerp(other, t)
    local x, y, z = vec3_parts(self, "vec3:lerp", "self")
    local x2, y2, z2 = vec3_parts(other, "vec3:lerp", "other")
    t = number(t, "vec3:lerp", "t")
    return (vec3(x + (x2 - x) * t, y + (y2 - y) * t, z + (z2 - z) * t))
end

---Moved by `step` towards `target` but not past it.
---@param target td.Vec3
---@param step number
---@return td.Vec3
function Vec3:move_towards(target, step)
    local x, y, z = vec3_parts(self, "vec3:move_towards", "self")
    local x2, y2, z2 = vec3_parts(target, "vec3:move_towards", "target")
    local dx, dy, dz = x2 - x, y2 - y, z2 - z
    local gap = sqrt(dx * dx + dy * dy + dz * dz)
    if gap <= number(step, "vec3:move_towards", "step") or gap == 0 then return (vec3(x2, y2, z2)) end
    return (vec3(x + dx / gap * step, y + dy / gap * step, z + dz / gap * step))
end

---The lesser of each part.
---@param other td.Vec3
---@return td.Vec3
function Vec3:min(other)
    local x, y, z = vec3_parts(self, "vec3:min", "self")
    local x2, y2, z2 = vec3_parts(other, "vec3:min", "other")
    return (vec3(x < x2 and x or x2, y < y2 and y or y2, z < z2 and z or z2))
end

---The greater of each part.
---@param other td.Vec3
---@return td.Vec3
function Vec3:max(other)
    local x, y, z = vec3_parts(self, "vec3:max", "self")
    local x2, y2, z2 = vec3_parts(other, "vec3:max", "other")
    return (vec3(x > x2 and x or x2, y > y2 and y or y2, z > z2 and z or z2))
end

---@param other td.Vec3
---@return td.Vec3
function Vec3:cross(other)
    local x, y, z = vec3_parts(self, "vec3:cross", "self")
    local x2, y2, z2 = vec3_parts(other, "vec3:cross", "other")
    return (vec3(y * z2 - z * y2, z * x2 - x * z2, x * y2 - y * x2))
end
