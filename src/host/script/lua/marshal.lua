-- Carries values to and from the generated natives. `put_NAME(memory, value, where, name)` checks a script's
-- value and stores it in an array of one C struct, which it returns. `get_NAME(struct)` makes a script's
-- value.
local arguments = require "arguments"
local ffi = require "ffi"
local matrices = require "matrices"
local streams = require "streams"
local vectors = require "vectors"
local vm = require "vm"

local float, istype = arguments.float, ffi.istype

local marshal = {
    methods = {
        quat = vectors.methods.quat,
        affine = matrices.methods.affine,
        mat3 = matrices.methods.mat3,
        mat4 = matrices.methods.mat4,
        random = streams.methods,
    },
    get_random = streams.copy,
}

---@alias marshal.Put fun(memory: any, value: any, where: string, name: string): any

---@type marshal.Put
function marshal.put_vec2(memory, value, where, name)
    local v, to = arguments.vec2(value, where, name), memory[0]
    to.x, to.y = float(v.hidden_x, where, name), float(v.hidden_y, where, name)
    return memory
end

---@type marshal.Put
function marshal.put_vec3(memory, value, where, name)
    local v, to = arguments.vec3(value, where, name), memory[0]
    to.x, to.y = float(v.hidden_x, where, name), float(v.hidden_y, where, name)
    to.z = float(v.hidden_z, where, name)
    return memory
end

---@param check fun(value: any, where: string, name: string): any
---@return marshal.Put
local function put_four(check)
    return function(memory, value, where, name)
        local v, to = check(value, where, name), memory[0]
        to.x, to.y = float(v.hidden_x, where, name), float(v.hidden_y, where, name)
        to.z, to.w = float(v.hidden_z, where, name), float(v.hidden_w, where, name)
        return memory
    end
end

marshal.put_vec4, marshal.put_quat = put_four(arguments.vec4), put_four(arguments.quat)

---@type marshal.Put
function marshal.put_colour(memory, value, where, name)
    local v, to = arguments.colour(value, where, name), memory[0]
    to.r, to.g = float(v.hidden_r, where, name), float(v.hidden_g, where, name)
    to.b, to.a = float(v.hidden_b, where, name), float(v.hidden_a, where, name)
    return memory
end

marshal.get_vec2 = function(v) return (vectors.vec2(v.x, v.y)) end
marshal.get_vec3 = function(v) return (vectors.vec3(v.x, v.y, v.z)) end
marshal.get_vec4 = function(v) return (vectors.vec4(v.x, v.y, v.z, v.w)) end
marshal.get_quat = function(v) return (vectors.quat(v.x, v.y, v.z, v.w)) end
marshal.get_colour = function(v) return (vectors.colour(v.r, v.g, v.b, v.a)) end
marshal.get_entity = function(entity) return entity ~= 0 and tonumber(entity) or nil end
marshal.get_text = function(chars) return chars ~= nil and ffi.string(chars) or nil end

---@param article string
---@param type_name string
---@return marshal.Put put, fun(struct: any): any get
local function carry_matrix(article, type_name)
    local new = matrices[type_name]
    return function(memory, value, where, name)
        if not istype(new, value) then arguments.refuse(value, where, name, article .. " " .. type_name) end
        memory[0] = value.hidden_value
        return memory
    end, function(struct)
        local value = new()
        value.hidden_value = struct
        return value
    end
end

marshal.put_affine, marshal.get_affine = carry_matrix("an", "affine")
marshal.put_mat3, marshal.get_mat3 = carry_matrix("a", "mat3")
marshal.put_mat4, marshal.get_mat4 = carry_matrix("a", "mat4")

---@param value any
---@param where string
---@param name string
---@return any kind
local function stream_kind(value, where, name)
    local kind = vm.kind_of(value)
    if not (kind and kind.stream) then arguments.refuse(value, where, name, "a random stream") end
    return kind
end

---A td_Random * to draw from at once.
---@param value any
---@param where string
---@param name string
---@return any
function marshal.stream(value, where, name)
    return (stream_kind(value, where, name).stream(value, true))
end

---@type marshal.Put
function marshal.put_random(memory, value, where, name)
    memory[0] = stream_kind(value, where, name).stream(value, false)[0]
    return memory
end

return marshal
