-- Values for the built-in components. Fields that they leave out keep their defaults.
local arguments = require "arguments"
local td = require "td"
local vectors = require "vectors"

---The value of a `td.Transform` that is unturned and unscaled.
---@param position td.Vec2
---@return table
function td.transform_at(position)
    position = arguments.vec2(position, "td.transform_at", "position")
    return { position = position, angle = 0, scale = vectors.vec2(1, 1) }
end

---The value of a `td.Collider` that is a circle.
---@param radius number
---@return table
function td.collider_circle(radius)
    return { shape = "circle", radius = arguments.float(radius, "td.collider_circle", "radius") }
end

---The value of a `td.Collider` that is a box.
---@param width number
---@param height number
---@return table
function td.collider_box(width, height)
    width = arguments.float(width, "td.collider_box", "width")
    return { shape = "box", size = vectors.vec2(width, arguments.float(height, "td.collider_box", "height")) }
end
