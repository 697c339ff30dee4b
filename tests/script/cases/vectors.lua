-- Expected values are worked out by hand, from 3-4-5 triangles, quarter turns and the CSS specification.
local vec2, vec3, vec4, quat, colour = td.vec2, td.vec3, td.vec4, td.quat, td.colour

local function near(a, b)
    return math.abs(a - b) < 1e-12
end

local function operators()
    local a, b = vec2(3, 4), vec2(1, -2)
    assert(a.x == 3 and a.y == 4)
    assert(vec2(0.1, 2.3) == vec2(0.100000001, 2.3) and vec2(0.1, 2.3) ~= vec2(0.1, 2.3000003))
    assert(a + b == vec2(4, 2) and a - b == vec2(2, 6) and -a == vec2(-3, -4))
    assert(a * 2 == vec2(6, 8) and 2 * a == vec2(6, 8) and a * b == vec2(3, -8))
    assert(a / 2 == vec2(1.5, 2) and 12 / a == vec2(4, 3) and a / b == vec2(3, -2))
    assert(a ~= b and a ~= nil and a ~= 3 and a ~= "a" and a ~= vec3(3, 4, 0) and a ~= vec2(3, 5))
    assert(vec4(0, 0, 0, 1) ~= quat() and vec4(0, 0, 0, 1) ~= colour())
    assert(vec2() == vec2(0, 0) and vec3() == vec3(0, 0, 0) and vec4() == vec4(0, 0, 0, 0))
    assert(vec3(1, 2, 3) * 2 - vec3(1, 1, 1) == vec3(1, 3, 5))
    assert(vec4(2, 4, 6, 8) / vec4(1, 2, 3, 4) == vec4(2, 2, 2, 2))
    assert((1 / -vec2()).x == math.huge, "the sign of a zero must not show")
    assert((-vec2(1, 0)):angle() == math.pi)
end

local function methods()
    local a, b = vec2(3, 4), vec2(1, -2)
    assert(a:length() == 5 and a:length_squared() == 25 and vec2(4, 2):distance(b) == 5)
    assert(a:normalized() == vec2(0.6, 0.8) and vec2():normalized() == vec2())
    assert(a:dot(b) == -5 and a:cross(b) == -10 and a:perpendicular() == vec2(-4, 3))
    assert(a:min(vec2(5, 1)) == vec2(3, 1) and a:max(vec2(5, 1)) == vec2(5, 4))
    assert(a:lerp(b, 0.5) == vec2(2, 1) and td.lerp(a, b, 2) == vec2(-1, -8))
    assert(a:limited(2.5) == vec2(1.5, 2) and a:limited(9) == a and vec2():limited(0) == vec2())
    assert(vec2():move_towards(a, 2.5) == vec2(1.5, 2) and b:move_towards(a, 99) == a)
    assert(a:move_towards(a, -1) == a)
    assert(near(a:rotate(math.pi / 2):distance(vec2(-4, 3)), 0))
    assert(near(td.vec2_from_angle(math.pi / 6).y, 0.5) and near(vec2(1, 1):angle(), math.pi / 4))
    local x, y = a:unpack()
    assert(x == 3 and y == 4)

    local c = vec3(2, 3, 6)
    assert(c:length() == 7 and c:length_squared() == 49 and (c * 2):distance(c) == 7 and c:dot(c) == 49)
    assert(c:normalized() == c / 7 and vec3():normalized() == vec3() and c:limited(3.5) == c / 2)
    assert(vec3(1, 2, 3):cross(vec3(4, 5, 6)) == vec3(-3, 6, -3))
    assert(c:min(vec3(3, 3, 3)) == vec3(2, 3, 3) and c:max(vec3(3, 3, 3)) == vec3(3, 3, 6))
    assert(near(vec3():move_towards(c, 3.5):distance(c / 2), 0) and vec3():lerp(c, 0.5) == c / 2)
    assert(vec4(1, 1, 1, 1):length() == 2 and vec4(1, 2, 3, 4):dot(vec4(4, 3, 2, 1)) == 20)
end

local function quaternions()
    local i, j, k = quat(1, 0, 0, 0), quat(0, 1, 0, 0), quat(0, 0, 1, 0)
    assert(i * j == k and j * k == i and k * i == j and j * i == -k and i * j * k == -quat())
    local third = quat(0.5, 0.5, 0.5, 0.5) -- takes x to y, y to z and z to x
    assert(third * vec3(1, 2, 3) == vec3(3, 1, 2))
    assert(third:conjugate():rotate(vec3(3, 1, 2)) == vec3(1, 2, 3))
    assert(third * 2 == quat(1, 1, 1, 1) and third:dot(i) == 0.5)
end

local function colours()
    assert(colour("gold") == colour(1, 215 / 255, 0) and colour("gold").a == 1)
    assert(colour("rebeccapurple") == colour(0.4, 0.2, 0.6) and colour("#663399") == colour(0.4, 0.2, 0.6))
    assert(colour("#FFd70033") == colour("gold", 0.2) and colour("transparent") == colour(0, 0, 0, 0))
    assert(colour("#639") == colour("rebeccapurple") and colour("#f003") == colour("red", 0.2))
    assert(colour({ 1, 0, 0 }) == colour("red") and colour({ 1, 0, 0, 0.5 }).a == 0.5)
    assert(colour("black"):lerp("white", 0.25) == colour(0.25, 0.25, 0.25))
end

local function numbers()
    assert(td.clamp(5, 0, 3) == 3 and td.clamp(-1, 0, 3) == 0 and td.clamp(2, 0, math.huge) == 2)
    assert(td.clamp(0 / 0, 1, 3) == 1 and td.lerp(2, 6, 0.25) == 3)
    assert(td.sign(-7) == -1 and td.sign(0) == 0 and td.sign(0.1) == 1)
    assert(td.round(2.5) == 3 and td.round(-2.5) == -3 and td.round(0.49999999999999994) == 0)
    assert(td.move_towards(1, 5, 3) == 4 and td.move_towards(1, -5, 3) == -2)
    assert(td.move_towards(1, 2, 3) == 2)
    assert(td.wrap_angle(1) == 1 and near(td.wrap_angle(1 - 2 * math.pi), 1))
    assert(near(td.wrap_angle(20 * math.pi - 1), -1) and near(td.lerp_angle(3, -3, 0.5), math.pi))
end

assert(tostring(vec2(1.5, -2)) == "<1.5, -2>" and tostring(-vec3()) == "<0, 0, 0>")
assert("at " .. vec2(0.1, 1e21) .. "!" == "at <0.1, 1e21>!" and 1 .. quat() == "1<0, 0, 0, 1>")
assert(tostring(vec2(0.10000000149011612, 123456792)) == "<0.1, 123456792>", "a float is written as one")

-- Often enough for the JIT to compile them.
for _, check in ipairs({ operators, methods, quaternions, colours, numbers }) do
    for _ = 1, 200 do
        check()
    end
end
