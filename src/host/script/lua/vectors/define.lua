-- Makes the type of an immutable value whose parts are doubles.
--
-- The parts have hidden names, because LuaJIT would let a script assign a visible one, or refuse in its own
-- words. Each type gets its own copy of the code, since LuaJIT folds the upvalues of a function only while
-- few closures share it. Results are in brackets, since tail calls count against a trace's limit on loops.
local ffi = require "ffi"
local native = require "native"
local vm = require "vm"

-- What is between backticks is repeated for each part, with $ for its name and without the last comma.
local TEMPLATE = [[
local new, istype, methods, kind, refuse, to_text, bytes_of, size = ...
local type, meta = type, {}
function meta.__index(v, key)
    `if key == "$" then return v.hidden_$ end`
    if key == "hidden_kind" then return kind end
    local method = methods[key]
    if method == nil then refuse.key(key) end
    return method
end
local cast, float, tonumber = require("ffi").cast, require("ffi").typeof("float"), tonumber
-- As the world would store them, so that a field equals what was assigned to it.
function meta.__eq(a, b)
    if not (istype(new, a) and istype(new, b)) then return false end
    `if tonumber(cast(float, a.hidden_$)) ~= tonumber(cast(float, b.hidden_$)) then return false end`
    return true
end
function meta.__add(a, b)
    if not (istype(new, a) and istype(new, b)) then refuse.operands(a, "+", b) end
    return (new(`a.hidden_$ + b.hidden_$,`))
end
function meta.__sub(a, b)
    if not (istype(new, a) and istype(new, b)) then refuse.operands(a, "-", b) end
    return (new(`a.hidden_$ - b.hidden_$,`))
end
function meta.__unm(a)
    return (new(`-a.hidden_$,`))
end
function meta.__mul(a, b)
    if type(b) == "number" then return (new(`a.hidden_$ * b,`)) end
    if type(a) == "number" then return (new(`a * b.hidden_$,`)) end
    if not (istype(new, a) and istype(new, b)) then refuse.operands(a, "*", b) end
    return (new(`a.hidden_$ * b.hidden_$,`))
end
function meta.__div(a, b)
    if type(b) == "number" then return (new(`a.hidden_$ / (b + 0),`)) end
    if type(a) == "number" then return (new(`a / (b.hidden_$ + 0),`)) end
    if not (istype(new, a) and istype(new, b)) then refuse.operands(a, "/", b) end
    return (new(`a.hidden_$ / (b.hidden_$ + 0),`))
end
function meta.__tostring(v)
    return (to_text(`v.hidden_$,`))
end
function kind.with(v, key, number)
    if type(number) ~= "number" then refuse.part(key, number) end
    `local $ = v.hidden_$`
    if key == nil then refuse.part(key, number)
    `elseif key == "$" then $ = number`
    else refuse.part(key, number) end
    return (new(`$,`))
end
local keys, scratch = setmetatable({}, { __mode = "v" }), new()
function kind.key(v)
    `local $ = tonumber(cast(float, v.hidden_$)) + 0`
    `if $ ~= $ then return $ end`
    `scratch.hidden_$ = $`
    local bytes = bytes_of(scratch, size)
    local key = keys[bytes]
    if not key then
        key = new(`$,`)
        keys[bytes] = key
    end
    return key
end
return meta
]]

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

local SIGN = ffi.cast("uint64_t", 0x1p62) * 2
local both = ffi.new("union { double number; uint64_t bits; }") --[[@as any]]

---@type table<any, string>
local orders = setmetatable({}, { __mode = "k" })

---A text that sorts vectors of one type by their first part, then by their second, and so on.
---@param key any
---@return string
local function order(key)
    if not orders[key] then
        local kind = key.hidden_kind
        local text = kind.name
        for _, part in ipairs(kind.parts) do
            both.number = math.abs(key[part])
            text = text .. " " .. bit.tohex(key[part] < 0 and bit.bnot(both.bits) - SIGN or both.bits + SIGN)
        end
        orders[key] = text
    end
    return orders[key]
end

---Splits at each `mark`. Patterns would double the time that this module takes to load.
---@param text string
---@param mark string
---@return string[]
local function split(text, mark)
    local pieces, from = {}, 1
    repeat
        local at = string.find(text, mark, from, true)
        pieces[#pieces + 1] = string.sub(text, from, at and at - 1 or #text)
        from = (at or #text) + 1
    until not at
    return pieces
end

local PIECES = split(TEMPLATE, "`")

---@param parts string[]
---@return string
local function expand(parts)
    local code = { PIECES[1] }
    for i = 2, #PIECES, 2 do
        local around = split(PIECES[i], "$")
        for _, part in ipairs(parts) do
            code[#code + 1] = " " .. table.concat(around, part)
        end
        local last = code[#code]
        if string.sub(last, #last) == "," then code[#code] = string.sub(last, 1, #last - 1) end
        code[#code + 1] = PIECES[i + 1]
    end
    return table.concat(code)
end

-- They run too briefly to repay compiling.
jit.off(split)
jit.off(expand)
jit.off(order)

---@param name string as scripts know it, such as "vec2"
---@param parts string[]
---@param product? fun(a: any, b: any): any replaces `*` where neither side is a number
---@return any ctype
---@return any methods a table to be filled
return function(name, parts, product)
    local methods = {}
    local kind = { name = name, lua_type = "userdata", is_vector = true, parts = parts, order = order }
    local refuse = require("vectors.refusals")(name, parts, methods)
    ffi.cdef("struct td_" .. name .. "_value { double hidden_" .. table.concat(parts, ", hidden_") .. "; };")
    local new = ffi.typeof("struct td_" .. name .. "_value")
    local meta = vm.compile(expand(parts), name, new, ffi.istype, methods, kind, refuse, to_text, ffi.string,
        ffi.sizeof(new))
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
