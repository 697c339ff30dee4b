-- Helpers for numbers, and the makers of vectors and colours.
local arguments = require "arguments"
local native = require "native"
local td = require "td"
local vectors = require "vectors"
local vm = require "vm"

local floor, type = math.floor, type
local number = arguments.any_number
local cos, sin = native.td_cos, native.td_sin
local vec2, vec3, vec4, quat, colour = vectors.vec2, vectors.vec3, vectors.vec4, vectors.quat, vectors.colour

local TURN = 2 * math.pi

---`x`, kept from `low` to `high`. NaN gives `low`.
---@param x number
---@param low number
---@param high number
---@return number
function td.clamp(x, low, high)
    x = number(x, "td.clamp", "x") > number(low, "td.clamp", "low") and x or low
    return x < number(high, "td.clamp", "high") and x or high
end

---From `a` at 0 to `b` at 1, for numbers, vectors and colours. `t` is not clamped.
---@generic T: number|td.Vec2|td.Vec3|td.Vec4|td.Colour
---@param a T
---@param b T
---@param t number
---@return T
function td.lerp(a, b, t)
    if type(a) == "number" then
        return a + (number(b, "td.lerp", "b") - a) * number(t, "td.lerp", "t")
    end
    local kind = vm.kind_of(a)
    if not (kind and kind.is_vector and kind.name ~= "quat") then
        arguments.refuse(a, "td.lerp", "a", "a number, a vector or a colour")
    end
    return ((a --[[@as any]]):lerp(b, t))
end

---1 above zero, -1 below it, and otherwise 0.
---@param x number
---@return integer
function td.sign(x)
    x = number(x, "td.sign", "x")
    return x > 0 and 1 or x < 0 and -1 or 0
end

---The nearest whole number. Halves go away from zero.
---@param x number
---@return integer
function td.round(x)
    local size = math.abs(number(x, "td.round", "x"))
    local whole = floor(size)
    if size - whole >= 0.5 then whole = whole + 1 end
    return x < 0 and 0 - whole or whole
end

---`from`, moved by `step` towards `to` but not past it.
---@param from number
---@param to number
---@param step number
---@return number
function td.move_towards(from, to, step)
    local gap = number(to, "td.move_towards", "to") - number(from, "td.move_towards", "from")
    if math.abs(gap) <= number(step, "td.move_towards", "step") or gap == 0 then return to end
    return gap > 0 and from + step or from - step
end

---@param angle number
---@return number
local function wrap_angle(angle)
    if angle >= -math.pi and angle <= math.pi then return angle end
    if angle >= -TURN and angle <= TURN then return angle > 0 and angle - TURN or angle + TURN end
    return (native.td_atan2(sin(angle), cos(angle)))
end

---The same direction as an angle from -pi to pi.
---@param angle number
---@return number
function td.wrap_angle(angle)
    return (wrap_angle(number(angle, "td.wrap_angle", "angle")))
end

---Turns from `a` towards `b` the shorter way round.
---@param a number
---@param b number
---@param t number
---@return number
function td.lerp_angle(a, b, t)
    local turn = number(b, "td.lerp_angle", "b") - number(a, "td.lerp_angle", "a")
    return a + wrap_angle(turn) * number(t, "td.lerp_angle", "t")
end

---A 2D vector; with no arguments, zero.
---@param x? number
---@param y? number
---@return td.Vec2
function td.vec2(x, y)
    if x == nil and y == nil then return (vec2(0, 0)) end
    return (vec2(number(x, "td.vec2", "x"), number(y, "td.vec2", "y")))
end

---The vector of length 1 at `angle` from the x axis.
---@param angle number
---@return td.Vec2
function td.vec2_from_angle(angle)
    angle = number(angle, "td.vec2_from_angle", "angle") + 0
    return (vec2(cos(angle), sin(angle)))
end

---A 3D vector; with no arguments, zero.
---@param x? number
---@param y? number
---@param z? number
---@return td.Vec3
function td.vec3(x, y, z)
    if x == nil and y == nil and z == nil then return (vec3(0, 0, 0)) end
    return (vec3(number(x, "td.vec3", "x"), number(y, "td.vec3", "y"), number(z, "td.vec3", "z")))
end

---A vector of four numbers; with no arguments, zero.
---@param x? number
---@param y? number
---@param z? number
---@param w? number
---@return td.Vec4
function td.vec4(x, y, z, w)
    if x == nil and y == nil and z == nil and w == nil then return (vec4(0, 0, 0, 0)) end
    return (vec4(number(x, "td.vec4", "x"), number(y, "td.vec4", "y"), number(z, "td.vec4", "z"),
        number(w, "td.vec4", "w")))
end

---A quaternion; with no arguments, no rotation.
---@param x? number
---@param y? number
---@param z? number
---@param w? number
---@return td.Quat
function td.quat(x, y, z, w)
    if x == nil and y == nil and z == nil and w == nil then return (quat(0, 0, 0, 1)) end
    return (quat(number(x, "td.quat", "x"), number(y, "td.quat", "y"), number(z, "td.quat", "z"),
        number(w, "td.quat", "w")))
end

---A colour from parts of 0 to 1, or from another form of colour with an optional alpha:
---`td.colour(1, 0.5, 0)`, `td.colour("gold")`, `td.colour("#ffd700", 0.5)`. With no arguments, black.
---@param r? number
---@param g? number
---@param b? number
---@param a? number default 1
---@return td.Colour
---@overload fun(colour: td.ColourLike, alpha?: number): td.Colour
function td.colour(r, g, b, a)
    if type(r) == "number" then
        return (colour(r, number(g, "td.colour", "g"), number(b, "td.colour", "b"),
            a == nil and 1 or number(a, "td.colour", "a")))
    end
    if r == nil and g == nil and b == nil and a == nil then return (colour(0, 0, 0, 1)) end
    local from = arguments.colour(r, "td.colour", "colour")
    return (colour(from.hidden_r, from.hidden_g, from.hidden_b,
        g == nil and from.hidden_a or number(g, "td.colour", "alpha")))
end
