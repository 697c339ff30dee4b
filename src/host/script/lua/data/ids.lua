-- String ids. Whether the process knows an id's text is chance, so rules never get the text: they get a value
-- that is equal to it. There is one such value for each id, so it can be a key.
local ffi = require "ffi"
local native = require "native"
local vm = require "vm"

ffi.cdef "struct td_string_id { double hidden_number; };"

local id_of_text, istype, type = native.tdi_data_id, ffi.istype, type
local new = ffi.typeof("struct td_string_id")

local ids = {}

--- By number and by text.
local known = setmetatable({}, { __mode = "v" })

---@param number number
---@return td.StringIdValue
local function of_number(number)
    local id = known[number]
    if not id then
        id = new(number)
        known[number] = id
    end
    return id --[[@as td.StringIdValue]]
end
ids.of_number = of_number

--- Nil unless the value is a string, an id or an id's number.
---@param value any
---@return number?
local function number_of(value)
    if type(value) == "string" then
        local id = known[value]
        if not id then
            id = of_number(id_of_text(value, #value))
            known[value] = id
        end
        return id.hidden_number
    elseif type(value) == "number" then
        return value >= 0 and value < 0x1p53 and value == math.floor(value) and value + 0 or nil
    end
    return istype(new, value) and value.hidden_number or nil
end
ids.number_of = number_of

---@param value any
---@return boolean
function ids.is_id(value)
    return (istype(new, value))
end

---@param id any
---@return string
local function digits(id)
    return (string.format("$%014x", id.hidden_number))
end

---@param value any
---@return string
local function to_text(value)
    if type(value) == "string" or type(value) == "number" then
        return (tostring(value))
    elseif not istype(new, value) then
        vm.fail("a string id cannot be joined with %s", vm.show(value))
    end
    local text = not vm.deterministic and native.tdi_data_id_text(value.hidden_number) or nil
    return text ~= nil and ffi.string(text) or digits(value)
end

local kind = { name = "string id", lua_type = "userdata", order = digits }

local function refuse()
    vm.fail("a string id can only be stored, used as a key, or compared with == to an id or a string")
end

ffi.metatype(new, {
    __index = function(_, key)
        return rawequal(key, "hidden_kind") and kind or refuse()
    end,
    __eq = function(a, b)
        return number_of(a) == number_of(b)
    end,
    __concat = function(a, b)
        return to_text(a) .. to_text(b)
    end,
    __tostring = to_text,
    __newindex = refuse,
    __len = refuse,
    __lt = refuse,
    __le = refuse,
    __call = refuse,
})

return ids
