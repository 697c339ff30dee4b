-- The types of vectors, quaternions and colours. The modules of api/ give them to scripts.
local ffi = require "ffi"
local define = require "vectors.define"
local colour_names = require "vectors.colour_names"
local vm = require "vm"

local byte, floor, istype, type = string.byte, math.floor, ffi.istype, type

local vec2, vec2_methods = define("vec2", { "x", "y" })
local vec3, vec3_methods = define("vec3", { "x", "y", "z" })
local vec4, vec4_methods = define("vec4", { "x", "y", "z", "w" })
local colour, colour_methods = define("colour", { "r", "g", "b", "a" })

local quat, quat_methods

---@param a any
---@param b any
---@return td.Quat|td.Vec3
local function quat_product(a, b)
    if istype(quat, a) and istype(vec3, b) then return (quat_methods.rotate(a, b)) end
    if not (istype(quat, a) and istype(quat, b)) then
        vm.fail("cannot work out %s * %s: a quat goes with a quat, a vec3 or a number",
            vm.show(a), vm.show(b))
    end
    local ax, ay, az, aw = a.hidden_x, a.hidden_y, a.hidden_z, a.hidden_w
    local bx, by, bz, bw = b.hidden_x, b.hidden_y, b.hidden_z, b.hidden_w
    return (quat(aw * bx + ax * bw + ay * bz - az * by, aw * by - ax * bz + ay * bw + az * bx,
        aw * bz + ax * by - ay * bx + az * bw, aw * bw - ax * bx - ay * by - az * bz))
end

quat, quat_methods = define("quat", { "x", "y", "z", "w" }, quat_product)
require("lazy").methods(quat_methods, "generated.maths")

local HEX_DIGITS = {}
for digit = 0, 15 do
    HEX_DIGITS[byte("0123456789abcdef", digit + 1)] = digit
    HEX_DIGITS[byte("0123456789ABCDEF", digit + 1)] = digit
end

---@param text string
---@param index integer of the part
---@return number? part 0 to 1
local function hex_part(text, index)
    local digits = #text > 5 and 2 or 1
    local last = 1 + index * digits
    if last > #text then return 1 end
    local high, low = HEX_DIGITS[byte(text, last + 1 - digits)], HEX_DIGITS[byte(text, last)]
    return high and low and (high * 16 + low) / 255
end

---@param value any a colour, a name like "gold", or "#rgb", "#rrggbb" or {r, g, b} with or without alpha
---@return td.Colour? colour nil for anything else
local function to_colour(value)
    local r, g, b, a
    if type(value) == "string" then
        local bits = colour_names[value]
        if bits then
            local red, green, blue = floor(bits / 0x1000000), floor(bits / 0x10000), floor(bits / 0x100)
            r, g, b = red / 255, (green - red * 256) / 255, (blue - green * 256) / 255
            a = (bits - blue * 256) / 255
        elseif byte(value) == 35 and (#value == 7 or #value == 9 or #value == 4 or #value == 5) then
            r, g, b, a = hex_part(value, 1), hex_part(value, 2), hex_part(value, 3), hex_part(value, 4)
        end
    elseif type(value) == "table" then
        r, g, b, a = value[1], value[2], value[3], value[4]
        if a == nil then a = 1 end
    elseif istype(colour, value) then
        return value
    end
    if type(r) == "number" and type(g) == "number" and type(b) == "number" and type(a) == "number" then
        return (colour(r, g, b, a))
    end
    return nil
end

---@param value any that is no colour
---@return string hint "; did you mean 'gold'?", or nothing
local function colour_suggestion(value)
    return type(value) == "string" and vm.choices(value:lower(), vm.names(colour_names)):match("^; did .-%?")
        or ""
end

return {
    vec2 = vec2,
    vec3 = vec3,
    vec4 = vec4,
    quat = quat,
    colour = colour,
    to_colour = to_colour,
    colour_suggestion = colour_suggestion,
    methods = {
        vec2 = vec2_methods,
        vec3 = vec3_methods,
        vec4 = vec4_methods,
        quat = quat_methods,
        colour = colour_methods,
    },
}
