-- Matrices from their columns. The other makers and the methods are generated.
local c = require "generated.c"
local td = require "td"

---A 2D transform: where the two axes and the origin go. Matrices are values that hold floats. `a * b` applies
---`b` and then `a`, and `m * v` transforms a point.
---@class td.Affine
---@field x td.Vec2
---@field y td.Vec2
---@field origin td.Vec2
---@operator mul(td.Affine): td.Affine
---@operator mul(td.Vec2): td.Vec2

---Three columns. `a * b` applies `b` and then `a`, and `m * v` transforms a vector.
---@class td.Mat3
---@field x td.Vec3
---@field y td.Vec3
---@field z td.Vec3
---@operator mul(td.Mat3): td.Mat3
---@operator mul(td.Vec3): td.Vec3

---Four columns, of which `w` holds the translation. `a * b` applies `b` and then `a`; `m * v` takes a vec4.
---@class td.Mat4
---@field x td.Vec4
---@field y td.Vec4
---@field z td.Vec4
---@field w td.Vec4
---@operator mul(td.Mat4): td.Mat4
---@operator mul(td.Vec4): td.Vec4

---@param x td.Vec2
---@param y td.Vec2
---@param origin td.Vec2
---@return td.Affine
function td.affine(x, y, origin)
    local marshal, m, column = require "marshal", c.td_Affine(), c.new("td_Vec2")
    m.x = marshal.put_vec2(column, x, "td.affine", "x")[0]
    m.y = marshal.put_vec2(column, y, "td.affine", "y")[0]
    m.origin = marshal.put_vec2(column, origin, "td.affine", "origin")[0]
    return (marshal.get_affine(m))
end

---@param x td.Vec3
---@param y td.Vec3
---@param z td.Vec3
---@return td.Mat3
function td.mat3(x, y, z)
    local marshal, m, column = require "marshal", c.td_Mat3(), c.new("td_Vec3")
    m.x = marshal.put_vec3(column, x, "td.mat3", "x")[0]
    m.y = marshal.put_vec3(column, y, "td.mat3", "y")[0]
    m.z = marshal.put_vec3(column, z, "td.mat3", "z")[0]
    return (marshal.get_mat3(m))
end

---@param x td.Vec4
---@param y td.Vec4
---@param z td.Vec4
---@param w td.Vec4
---@return td.Mat4
function td.mat4(x, y, z, w)
    local marshal, m, column = require "marshal", c.td_Mat4(), c.new("td_Vec4")
    m.x = marshal.put_vec4(column, x, "td.mat4", "x")[0]
    m.y = marshal.put_vec4(column, y, "td.mat4", "y")[0]
    m.z = marshal.put_vec4(column, z, "td.mat4", "z")[0]
    m.w = marshal.put_vec4(column, w, "td.mat4", "w")[0]
    return (marshal.get_mat4(m))
end
