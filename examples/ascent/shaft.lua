-- The shape of the volcano's shaft, which follows from a seed and so needs no saving. y is metres climbed.
local shaft = { TOP = 300, BEACONS_APART = 50 }

---@param seed integer
---@param y number
---@return number left
---@return number right
function shaft.walls(seed, y)
    local depth = td.clamp(y / shaft.TOP, 0, 1)
    local middle = td.noise1(seed, y / 17) * td.lerp(6, 9, depth) * td.clamp(y / 12, 0, 1)
    local half = td.lerp(4.8, 2.5, depth) + math.max(0, y - shaft.TOP) * 2
    return middle - half + td.fractal_noise1(seed + 1, y / 3, 2, 0.5),
        middle + half + td.fractal_noise1(seed + 2, y / 3, 2, 0.5)
end

--- The point at a height that is `across` of the way from the left wall to the right.
---@param seed integer
---@param y number
---@param across number
---@return td.Vec2
function shaft.point(seed, y, across)
    local left, right = shaft.walls(seed, y)
    return td.vec2(td.lerp(left, right, across), y)
end

return shaft
