-- Makes the type of an immutable value whose parts are doubles.
--
-- The parts have hidden names, because LuaJIT would let a script assign a visible one, or refuse in its own
-- words. Each type gets its own copy of the code, since LuaJIT folds the upvalues of a function only while
-- few closures share it. Results are in brackets, since tail calls count against a trace's limit on loops.
local ffi = require "ffi"
local native = require "native"
local vm = require "vm"

-- A line that starts with @ is repeated for each part, with $ for its name. [[ ]] is a list of the same kind.
local TEMPLATE = [=[
local ffi, methods, kind, refuse, to_text = ...
local type, istype = type, ffi.istype
local new = ffi.typeof("struct td_NAME_value")
local meta = {}
function meta.__index(v, key)
    @if key == "$" then return v.hidden_$ end
    if key == "hidden_kind" then return kind end
    local method = methods[key]
    if method == nil then refuse.key(key) end
    return method
end
function meta.__eq(a, b)
    if not (istype(new, a) and istype(new, b)) then return false end
    @if a.hidden_$ ~= b.hidden_$ then return false end
    return true
end
function meta.__add(a, b)
    if not (istype(new, a) and istype(new, b)) then refuse.operands(a, "+", b) end
    return (new([[a.hidden_$ + b.hidden_$]]))
end
function meta.__sub(a, b)
    if not (istype(new, a) and istype(new, b)) then refuse.operands(a, "-", b) end
    return (new([[a.hidden_$ - b.hidden_$]]))
end
function meta.__unm(a)
    return (new([[-a.hidden_$]]))
end
function meta.__mul(a, b)
    if type(b) == "number" then return (new([[a.hidden_$ * b]])) end
    if type(a) == "number" then return (new([[a * b.hidden_$]])) end
    if not (istype(new, a) and istype(new, b)) then refuse.operands(a, "*", b) end
    return (new([[a.hidden_$ * b.hidden_$]]))
end
function meta.__div(a, b)
    if type(b) == "number" then return (new([[a.hidden_$ / (b + 0)]])) end
    if type(a) == "number" then return (new([[a / (b.hidden_$ + 0)]])) end
    if not (istype(new, a) and istype(new, b)) then refuse.operands(a, "/", b) end
    return (new([[a.hidden_$ / (b.hidden_$ + 0)]]))
end
function meta.__tostring(v)
    return (to_text([[v.hidden_$]]))
end
function kind.with(v, key, number)
    if type(number) ~= "number" then refuse.part(key, number) end
    @local $ = v.hidden_$
    if key == nil then refuse.part(key, number)
    @elseif key == "$" then $ = number
    else refuse.part(key, number) end
    return (new([[$]]))
end
return new, meta
]=]

local digits = ffi.new("char[32]")
local narrow = ffi.new("float[1]")

---Fields hold floats, so a part that is one is written as one: 0.1, and not 0.10000000149011612.
---@param part number
---@return string
local function part_text(part)
    part = part + 0
    narrow[0] = part
    local is_float = narrow[0] == part and part ~= math.floor(part)
    return (ffi.string((is_float and native.tdi_format_f32 or native.tdi_format_f64)(part, digits)))
end

---@param x number
---@param y number
---@param z number?
---@param w number?
---@return string
local function to_text(x, y, z, w)
    return "<" .. part_text(x) .. ", " .. part_text(y) .. (z and ", " .. part_text(z) or "")
        .. (w and ", " .. part_text(w) or "") .. ">"
end

---@param name string
---@param parts string[]
---@return string
local function expand(name, parts)
    ---@param pattern string
    ---@param separator string
    ---@return string
    local function for_each_part(pattern, separator)
        local pieces = {}
        for i, part in ipairs(parts) do
            pieces[i] = pattern:gsub("%$", part)
        end
        return table.concat(pieces, separator)
    end
    return (TEMPLATE:gsub("NAME", name)
        :gsub("@([^\n]*)", function(line) return for_each_part(line, " ") end)
        :gsub("%[%[(.-)%]%]", function(item) return for_each_part(item, ", ") end))
end

---@param name string as scripts know it, such as "vec2"
---@param parts string[]
---@param product? fun(a: any, b: any): any replaces `*` where neither side is a number
---@return any ctype
---@return any methods a table to be filled
return function(name, parts, product)
    local methods = {}
    local kind = { name = name, lua_type = "userdata", is_vector = true, parts = parts }
    local refuse = require("vectors.refusals")(name, parts, methods)
    ffi.cdef("struct td_" .. name .. "_value { double hidden_" .. table.concat(parts, ", hidden_") .. "; };")
    local new, meta = vm.compile(expand(name, parts), name, ffi, methods, kind, refuse, to_text)
    if product then
        local scale = meta.__mul
        meta.__mul = function(a, b)
            if type(a) == "number" or type(b) == "number" then return (scale(a, b)) end
            return (product(a, b))
        end
    end
    refuse.complete(meta)
    ffi.metatype(new, meta)
    return new, methods
end
