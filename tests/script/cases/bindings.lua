-- The generated bindings. Expected values come from geometry, and from what the headers promise.
local vec2, vec3, vec4, pi = td.vec2, td.vec3, td.vec4, math.pi

local function near(a, b)
    return (type(a) == "number" and math.abs(a - b) or (a - b):length()) < 1e-5
end

local function quaternions()
    local x, y, z = vec3(1, 0, 0), vec3(0, 1, 0), vec3(0, 0, 1)
    local quarter = td.quat_from_axis_angle(z * 5, pi / 2)
    assert(near(quarter * x, y) and near(td.quat_between(y, z) * y, z))
    assert(near(td.quat_from_euler(pi / 2, 0, 0) * z, x) and td.quat_identity() == td.quat())
    assert(near(td.quat():slerp(quarter, 1 / 3) * x, vec3(math.sqrt(3) / 2, 0.5, 0)))
    assert(near(td.quat():nlerp(quarter, 0.5) * x, (x + y):normalized()))
    assert(td.quat(0, 0, 2, 0):normalized() == td.quat(0, 0, 1, 0))
    assert(near(td.quat_from_mat3(td.mat3_from_quat(quarter)) * x, y))
end

local function matrices()
    local pose = td.affine_from_pose(vec2(10, 20), pi / 2, vec2(2, 3))
    assert(near(pose * vec2(1, 1), vec2(7, 22)) and near(pose:vector(vec2(1, 1)), vec2(-3, 2)))
    assert(pose.origin == vec2(10, 20) and near(pose:invert() * pose * vec2(4, 5), vec2(4, 5)))
    assert(td.affine(vec2(1, 2), vec2(2, 4), vec2()):invert() == nil)
    assert(td.affine_identity() == td.affine(vec2(1, 0), vec2(0, 1), vec2()) and pose ~= td.affine_identity())

    local m = td.mat3(vec3(2, 0, 0), vec3(1, 3, 0), vec3(0, 0, 4))
    assert(m:determinant() == 24 and m * vec3(1, 1, 1) == vec3(3, 3, 4) and m:transposed().x == vec3(2, 1, 0))
    assert(m * td.mat3_identity() == m and m ~= nil and m ~= pose)

    local moved = td.mat4_from_pose(vec3(1, 2, 3), td.quat(), vec3(2, 2, 2))
    assert(moved.w == vec4(1, 2, 3, 1) and moved * vec4(1, 1, 1, 0) == vec4(2, 2, 2, 0))
    assert(moved:point(vec3(1, 1, 1)) == vec3(3, 4, 5))
    assert(moved:invert():point(vec3(3, 2, 3)) == vec3(1, 0, 0))
    assert(near(td.mat4_look_at(vec3(5, 0, 0), vec3(), vec3(0, 1, 0)):point(vec3()), vec3(0, 0, -5)))
    assert(td.mat4_orthographic(0, 4, 0, 2, 1, 3):point(vec3(4, 0, -3)) == vec3(1, -1, 1))
end

local function streams()
    local a, b = td.random_stream(7), td.random_stream(7)
    assert(a:fork(1):u32() == b:fork(1):u32() and a:fork(1):u32() ~= a:fork(2):u32())
    local first = a:double()
    assert(first == b:double() and first ~= a:double() and first ~= td.random_stream(2 ^ 32 + 7):double())
    assert(a:int(-3, -3) == -3 and a:chance(1) and not a:chance(0) and near(a:direction3():length(), 1))
    assert(td.noise2(1, 3, -4) == 0 and td.noise2(1, 0.3, 0.4) ~= td.noise2(2, 0.3, 0.4))
end

local function draws()
    local x, die = td.random_range(2, 3), td.random_int(1, 6)
    assert(x >= 2 and x < 3 and die >= 1 and die <= 6 and near(td.random_direction():length(), 1))
    assert(td.random_double() ~= td.random_double())
end

assert(tostring(td.affine_identity()) == "{x: <1, 0>, y: <0, 1>, origin: <0, 0>}")
assert(tostring(td.random_stream(7)):find("^<%d+, 0>$"))

-- Often enough for the JIT to compile them.
for _, check in ipairs({ quaternions, matrices, streams, draws }) do
    for _ = 1, 200 do
        check()
    end
end
