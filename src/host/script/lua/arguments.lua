-- Checks of what scripts pass to the engine. Each takes the value, the function's name and the argument's,
-- and returns the value in the form that C wants or raises. On a trace they cost only their comparisons.
local ffi = require "ffi"
local vectors = require "vectors"
local vm = require "vm"

local floor, istype, type = math.floor, ffi.istype, type
local to_colour = vectors.to_colour

local MAX_FLOAT = 3.4028234663852886e38
local MAX_WHOLE = 9007199254740991

local arguments = {}

---@param value any
---@param where string such as "td.clamp" or "vec2:dot"
---@param name string
---@param expected string such as "a number"
local function refuse(value, where, name, expected)
    local hint = ""
    if where:find(":", 1, true) and (value == nil or name == "self") then
        hint = "; call a method with a colon, as in v" .. where:match(":.*") .. "()"
    end
    vm.fail("%s: '%s' must be %s, not %s%s", where, name, expected, vm.show(value), hint)
end
arguments.refuse = refuse

---Any number, even an infinity or NaN.
---@param value any
---@param where string
---@param name string
---@return number
function arguments.any_number(value, where, name)
    if type(value) ~= "number" then refuse(value, where, name, "a number") end
    return value
end

---A finite number, with no negative zero.
---@param value any
---@param where string
---@param name string
---@return number
function arguments.number(value, where, name)
    if type(value) ~= "number" or value - value ~= 0 then refuse(value, where, name, "a finite number") end
    return value + 0
end

---A number that is finite as a C float, with no negative zero.
---@param value any
---@param where string
---@param name string
---@return number
function arguments.float(value, where, name)
    if not (type(value) == "number" and value >= -MAX_FLOAT and value <= MAX_FLOAT) then
        refuse(value, where, name, "a finite number below 3.4e38")
    end
    return value + 0
end

---@param value any
---@param where string
---@param name string
---@param low number
---@param high number
---@return integer
function arguments.integer(value, where, name, low, high)
    if not (type(value) == "number" and value >= low and value <= high and floor(value) == value) then
        refuse(value, where, name, ("a whole number from %.0f to %.0f"):format(low, high))
    end
    return value
end

---@param value any
---@param where string
---@param name string
---@return boolean
function arguments.boolean(value, where, name)
    if type(value) ~= "boolean" then refuse(value, where, name, "true or false") end
    return value
end

---@param value any
---@param where string
---@param name string
---@return string
function arguments.text(value, where, name)
    if type(value) ~= "string" then refuse(value, where, name, "a string") end
    return value
end

---A string that C will read to its end.
---@param value any
---@param where string
---@param name string
---@return string
function arguments.c_text(value, where, name)
    if string.find(arguments.text(value, where, name), "\0", 1, true) then
        vm.fail("%s: '%s' holds a zero byte; expected plain text", where, name)
    end
    return value
end

---@param value any
---@param where string
---@param name string
---@return integer entity 0 for nil
function arguments.entity(value, where, name)
    if value == nil then return 0 end
    if not (type(value) == "number" and value >= 0 and value <= MAX_WHOLE and floor(value) == value) then
        refuse(value, where, name, "an entity")
    end
    return value
end

---A set of layers, in either form that a 64-bit field reads as.
---@param value any
---@param where string
---@param name string
---@return any bits a uint64_t
function arguments.layers(value, where, name)
    if type(value) == "number" and value >= 0 and value <= MAX_WHOLE + 1 and floor(value) == value then
        return (ffi.cast("uint64_t", value))
    elseif not (type(value) == "string" and #value == 18 and string.find(value, "^0x%x+$")) then
        refuse(value, where, name, "a set of layers from td.layers(), or a whole number from 0 to 2^53")
    end
    local high, low = tonumber(string.sub(value, 3, 10), 16), tonumber(string.sub(value, 11), 16)
    return ffi.cast("uint64_t", high) * 0x1p32 + low
end

---@param value any
---@param where string
---@param name string
---@param numbers table<string, integer>
---@return integer
function arguments.choice(value, where, name, numbers)
    local number = numbers[value]
    if number == nil then
        vm.fail("%s: '%s' cannot be %s%s", where, name, vm.show(value), vm.choices(value, vm.names(numbers)))
    end
    return number --[[@as integer]]
end

---@param value any anything that vectors.to_colour takes
---@param where string
---@param name string
---@return td.Colour
function arguments.colour(value, where, name)
    local colour = to_colour(value)
    if colour then return colour end
    vm.fail("%s: '%s' must be a colour, a CSS name like 'gold', '#rrggbb' or {r, g, b}, not %s%s", where,
        name, vm.show(value), vectors.colour_suggestion(value))
    return value
end

local vec2, vec3, vec4, quat = vectors.vec2, vectors.vec3, vectors.vec4, vectors.quat

---@param value any
---@param where string
---@param name string
---@return td.Vec2
function arguments.vec2(value, where, name)
    if not istype(vec2, value) then refuse(value, where, name, "a vec2") end
    return value
end

---@param value any
---@param where string
---@param name string
---@return td.Vec3
function arguments.vec3(value, where, name)
    if not istype(vec3, value) then refuse(value, where, name, "a vec3") end
    return value
end

---@param value any
---@param where string
---@param name string
---@return td.Vec4
function arguments.vec4(value, where, name)
    if not istype(vec4, value) then refuse(value, where, name, "a vec4") end
    return value
end

---@param value any
---@param where string
---@param name string
---@return td.Quat
function arguments.quat(value, where, name)
    if not istype(quat, value) then refuse(value, where, name, "a quat") end
    return value
end

return arguments
