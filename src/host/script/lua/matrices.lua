-- The types of matrices: immutable values that hold C's struct, whose methods are generated.
local c = require "generated.c"
local ffi = require "ffi"
local refusals = require "vectors.refusals"
local vectors = require "vectors"
local vm = require "vm"

local istype = ffi.istype

local READ_COLUMN = {
    vec2 = function(v) return (vectors.vec2(v.x, v.y)) end,
    vec3 = function(v) return (vectors.vec3(v.x, v.y, v.z)) end,
    vec4 = function(v) return (vectors.vec4(v.x, v.y, v.z, v.w)) end,
}

local matrices = { methods = {} }

-- A reference into a value does not keep it from being collected while it is read.
local held = {} -- luacheck: ignore 241

---@param name string
---@param c_type string
---@param column_type "vec2"|"vec3"|"vec4"
---@param columns string[]
---@param apply string the method that `*` calls with a vector
local function define(name, c_type, column_type, columns, apply)
    ffi.cdef("struct td_" .. name .. "_value { $ hidden_value; };", c[c_type])
    local new = ffi.typeof("struct td_" .. name .. "_value")
    local kind = { name = name == "affine" and "2D affine" or name, lua_type = "userdata", parts = columns }
    local methods, is_column, meta = {}, {}, {}
    local refuse = refusals(kind.name, columns, methods)
    local read_column, vector = READ_COLUMN[column_type], vectors[column_type]
    for _, column in ipairs(columns) do
        is_column[column] = true
    end

    function meta.__index(m, key)
        if key == "hidden_kind" then return kind end
        if is_column[key] then
            held[1] = m
            return (read_column(m.hidden_value[key]))
        end
        return methods[key] or refuse.key(key)
    end
    function meta.__eq(a, b)
        local same = istype(new, a) and istype(new, b)
        for i = 1, #columns do
            same = same and a[columns[i]] == b[columns[i]]
        end
        return same
    end
    function meta.__mul(a, b)
        if istype(new, a) and istype(new, b) then return (methods.mul(a, b)) end
        if istype(new, a) and istype(vector, b) then return (methods[apply](a, b)) end
        vm.fail("cannot work out %s * %s: a matrix multiplies another of its type, or a %s on its right",
            vm.show(a), vm.show(b), column_type)
    end
    function meta.__tostring(m)
        local texts = {}
        for i, column in ipairs(columns) do
            texts[i] = column .. ": " .. m[column]
        end
        return "{" .. table.concat(texts, ", ") .. "}"
    end
    local keys = setmetatable({}, { __mode = "v" })
    function kind.key(m)
        local text = tostring(m)
        local key = keys[text] or new(m)
        keys[text] = key
        return key
    end
    kind.order = meta.__tostring

    require("lazy").methods(methods, "generated.maths")
    refuse.complete(meta)
    matrices[name], matrices.methods[name] = ffi.metatype(new, meta), methods
end

define("affine", "td_Affine", "vec2", { "x", "y", "origin" }, "point")
define("mat3", "td_Mat3", "vec3", { "x", "y", "z" }, "vector")
define("mat4", "td_Mat4", "vec4", { "x", "y", "z", "w" }, "apply")

return matrices
