-- Values for the components of physics. Fields that they leave out keep their defaults.
local arguments = require "arguments"
local c = require "generated.c"
local ffi = require "ffi"
local guards = require "guards"
local vectors = require "vectors"
local vm = require "vm"

---@class td
---@field TILE_EMPTY integer A cell of `td.Tiles` with nothing in it.
---@field TILE_SOLID integer A cell of `td.Tiles` that is full.
---@field TILE_ONE_WAY integer A cell of `td.Tiles` whose top edge is solid from above.
---@field TILE_BOTTOM_LEFT integer A slope in `td.Tiles`: the half of the cell that has this corner.
---@field TILE_BOTTOM_RIGHT integer The same.
---@field TILE_TOP_LEFT integer The same.
---@field TILE_TOP_RIGHT integer The same.
local td = require "td"

local vec2, float, next, rawget, type = vectors.vec2, arguments.float, next, rawget, type

local LEAST, MOST = 0.005, 2e4 -- TD_MIN_COLLIDER_SIZE and TD_MAX_COLLIDER_SIZE
local SHAPES = { circle = 1, box = 1, capsule = 1, polygon = 1, segments = 1, chain = 1, loop = 1, tiles = 1 }

for name in string.gmatch("EMPTY SOLID ONE_WAY BOTTOM_LEFT BOTTOM_RIGHT TOP_LEFT TOP_RIGHT", "%S+") do
    td["TILE_" .. name] = c["TD_TILE_" .. name]
end

---The value of a `td.Transform` that is unturned and unscaled.
---@param position td.Vec2
---@return table
function td.transform_at(position)
    position = arguments.vec2(position, "td.transform_at", "position")
    return { position = position, angle = 0, scale = vec2(1, 1) }
end

---A length that physics will accept. Refusing it here gives the error a line.
---@param value any
---@param where string
---@param name string
---@param least number
---@param most number
---@return number
local function length_of(value, where, name, least, most)
    -- The slack is for a number that was read from an f32.
    if not (type(value) == "number" and value >= least * (1 - 1e-7) and value <= most) then
        arguments.refuse(value, where, name, ("a number from %g to %g"):format(least, most))
    end
    return (math.max(value, least))
end

---@param where string
---@param collider table
---@param fields any
---@return table collider
local function with_fields(where, collider, fields)
    if fields == nil then return collider end
    if vm.env.type(fields) ~= "table" then
        arguments.refuse(fields, where, "fields", "a table such as { friction = 0.2 }")
    end
    for name, value in next, type(fields) == "table" and fields or vm.env.td.copy(fields) do
        if collider[name] == nil then collider[name] = value end
    end
    return collider
end

---The value of a `td.Collider` of any shape: `td.collider("chain", { friction = 0.9 })`.
---@param shape td.ColliderShape
---@param fields? table Any others of `td.Collider`, here and below. It may be another collider.
---@return table
function td.collider(shape, fields)
    arguments.choice(shape, "td.collider", "shape", SHAPES)
    return (with_fields("td.collider", { shape = shape }, fields))
end

---The value of a `td.Collider` that is a circle.
---@param radius number
---@param fields? table
---@return table
function td.collider_circle(radius, fields)
    local where = "td.collider_circle"
    radius = length_of(radius, where, "radius", LEAST, MOST)
    return (with_fields(where, { shape = "circle", radius = radius }, fields))
end

---The value of a `td.Collider` that is a box.
---@param width number
---@param height number
---@param fields? table
---@return table
function td.collider_box(width, height, fields)
    local where = "td.collider_box"
    width = length_of(width, where, "width", LEAST, MOST)
    height = length_of(height, where, "height", LEAST, MOST)
    return (with_fields(where, { shape = "box", size = vec2(width, height) }, fields))
end

---The value of a `td.Collider` that is an upright capsule.
---@param radius number
---@param height number With both caps, so at least twice the radius.
---@param fields? table
---@return table
function td.collider_capsule(radius, height, fields)
    local where = "td.collider_capsule"
    radius = length_of(radius, where, "radius", LEAST, MOST / 2)
    height = length_of(height, where, "height", 2 * radius, MOST)
    return (with_fields(where, { shape = "capsule", radius = radius, size = vec2(1, height) }, fields))
end

---@param point any
---@param name string
---@return td.Vec2
local function point_of(point, name)
    local x, y
    if ffi.istype(vec2, point) then
        x, y = point.x, point.y
    elseif type(point) == "table" and rawget(point, 3) == nil then
        x, y = rawget(point, "x") or rawget(point, 1), rawget(point, "y") or rawget(point, 2)
    else
        arguments.refuse(point, "td.outline", name, "a vec2 or { x, y }")
    end
    return (vec2(float(x, "td.outline", name .. ".x"), float(y, "td.outline", name .. ".y")))
end

---@param list any
---@param where string
---@param name string
---@param expected string
---@return integer
local function count_of(list, where, name, expected)
    if vm.env.type(list) ~= "table" then arguments.refuse(list, where, name, expected) end
    local count = type(list) == "table" and guards.length(list) or #list
    guards.spend(count)
    return count
end

---The value of a `td.Outline`: `td.outline { { 0, 0 }, { 2, 0 }, td.vec2(1, 1) }`.
---@param points (td.Vec2|number[])[]
---@return { points: td.Vec2[] }
function td.outline(points)
    local list = {}
    for i = 1, count_of(points, "td.outline", "points", "a list of points") do
        list[i] = point_of(points[i], "points[" .. i .. "]")
    end
    if #list < 2 then vm.fail("td.outline: it has %d of the 2 points that an outline needs", #list) end
    return { points = list }
end

local LEGEND = {
    [" "] = c.TD_TILE_EMPTY, ["."] = c.TD_TILE_EMPTY, ["#"] = c.TD_TILE_SOLID, ["-"] = c.TD_TILE_ONE_WAY,
    ["\\"] = c.TD_TILE_BOTTOM_LEFT, ["/"] = c.TD_TILE_BOTTOM_RIGHT, F = c.TD_TILE_TOP_LEFT,
    ["7"] = c.TD_TILE_TOP_RIGHT,
}

---@param row any
---@param number integer
---@param legend table
---@return integer[]
local function cells_of(row, number, legend)
    local cells = {}
    if type(row) == "string" then
        guards.spend(#row)
        for sign in string.gmatch(row, ".[\128-\191]*") do
            cells[#cells + 1] = rawget(legend, sign) or LEGEND[sign]
                or vm.fail("td.tiles: row %d has %s in column %d; expected a space, one of . # - / \\ F 7, "
                    .. "or a key of the legend", number, vm.show(sign), #cells + 1)
        end
    else
        for x = 1, count_of(row, "td.tiles", "rows[" .. number .. "]", "a string or a list of tiles") do
            cells[x] = rawget(legend, row[x]) or row[x]
        end
    end
    for x, cell in ipairs(cells) do
        if not (type(cell) == "number" and cell >= 0 and cell <= c.TD_TILE_TOP_RIGHT and cell % 1 == 0) then
            vm.fail("td.tiles: row %d has %s in column %d; expected td.TILE_SOLID or its like, 0 to %d",
                number, vm.show(cell), x, c.TD_TILE_TOP_RIGHT)
        end
    end
    return cells
end

---The value of a `td.Tiles`, from a picture with the top row first: `td.tiles { "#  --  /#", "#########" }`.
---A space or `.` is empty, `#` solid and `-` one-way; `/` and `\` are floors that slope so, and `F` and `7`
---ceilings. Short rows end in empty cells. In the component, `cells[1]` is the bottom row.
---@param rows (string|integer[])[] A row may also be a list of `td.TILE_SOLID` and its like.
---@param legend? table The tiles of further characters or numbers: `{ ["@"] = td.TILE_EMPTY }`.
---@return { cells: integer[][] }
function td.tiles(rows, legend)
    if legend ~= nil and type(legend) ~= "table" then
        arguments.refuse(legend, "td.tiles", "legend", "a table")
    end
    local height, width, cells = count_of(rows, "td.tiles", "rows", "a list of rows"), 0, {}
    for y = 1, height do
        cells[y] = cells_of(rows[height + 1 - y], height + 1 - y, legend or LEGEND)
        width = math.max(width, #cells[y])
    end
    for _, row in ipairs(cells) do
        guards.spend(width - #row)
        for x = #row + 1, width do
            row[x] = c.TD_TILE_EMPTY
        end
    end
    return { cells = cells }
end
