-- The state that the programs work on, described once for its declaration and for making random values.
local random = math.random

local Mood = td.enum("Mood", { "calm", "angry", "sad" })
local Item = td.defs("Item", { axe = {}, bow = {}, cup = {} })

local function scalar(example, make)
    return { kind = "scalar", example = example, make = make }
end
local function one_of(example, choices)
    return scalar(example, function() return choices[random(#choices)] end)
end
local function record(fields)
    local example, names = {}, {}
    for name, field in pairs(fields) do
        example[name], names[#names + 1] = field.example, name
    end
    return { kind = "record", example = example, fields = fields, names = names }
end
local function list(element)
    return { kind = "list", example = td.list_of(element.example), element = element }
end
local function array(element, length)
    return { kind = "array", example = td.array_of(element.example, length), element = element,
        length = length }
end
local function grid(cell)
    return { kind = "grid", example = td.grid_of(cell.example), element = { kind = "row", element = cell } }
end
local function map(key, value)
    return { kind = "map", example = td.map_of(key.example, value.example), key = key, element = value }
end
local function set(key)
    return { kind = "set", example = td.set_of(key.example), key = key, element = one_of(true, { true }) }
end
local function optional(shape)
    local result = { example = td.optional_of(shape.example), optional = true }
    return setmetatable(result, { __index = shape })
end

local int = scalar(td.i16, function() return random(-9, 30) end)
local real = scalar(0, function() return random() * 1e6 - 5e5 end)
local text = scalar("", function() return ("k\"\0"):rep(random(0, 2)) .. ("x"):rep(random(0, 9)) end)
local vector = scalar(td.vec2, function() return td.vec2(random(9), random(9) / 4) end)
local flag, mood = one_of(false, { true, false }), one_of(Mood, { "calm", "angry", "sad" })
local item = one_of(td.ref(Item), { Item.axe, Item.bow, Item.cup })
local cell = record { only = record { n = int } }
local crate = record { name = text, tags = list(text), cells = list(cell), at = vector, lid = optional(cell) }

local LOOSE = { kind = "any", example = td.any() }
local loose_scalars = { int, real, text, vector, flag, item }

local WORLD = record {
    numbers = list(real), flags = list(flag), crates = list(crate), rows = list(list(int)),
    board = grid(int), yard = grid(crate), column = grid(cell),
    trio = array(crate, 3), moods = array(mood, 4), maybe = optional(int), spare = optional(crate),
    counts = map(item, int), names = map(int, text), depots = map(text, crate), routes = map(int, list(cell)),
    seen = set(int), words = set(text), loose = LOOSE, notes = list(LOOSE),
}

local LOOSE_WORLD = record { first = LOOSE, second = LOOSE, third = LOOSE, notes = list(LOOSE) }

local IS_ITEM = { [Item.axe] = true, [Item.bow] = true, [Item.cup] = true }

local function is_table(value)
    return type(value) == "table" and not IS_ITEM[value]
end

-- Mostly small indices, so that holes open and close.
local function loose_key()
    local shape = ({ int, real, text, flag, item })[random(10)]
    return not shape and random(0, 6) or shape and shape.make()
end

local function make_loose(depth)
    if depth > 2 or random(3) == 1 then
        return loose_scalars[random(#loose_scalars)].make()
    end
    local value = {}
    for i = 1, random(0, 3) do
        value[i] = make_loose(depth + 1)
    end
    for _ = 1, random(0, 2) do
        value[loose_key()] = make_loose(depth + 1)
    end
    return value
end

local function make(shape, length)
    if shape.optional and random(3) == 1 then
        return nil
    elseif shape.kind == "scalar" then
        return shape.make()
    elseif shape.kind == "any" then
        return make_loose(0)
    end
    local value = {}
    if shape.kind == "record" then
        for _, name in ipairs(shape.names) do
            value[name] = make(shape.fields[name])
        end
    elseif shape.key then
        for _ = 1, random(0, 4) do
            value[shape.key.make()] = make(shape.element)
        end
    else
        local width = random(3)
        for i = 1, shape.length or shape.kind == "row" and length or random(0, 3) do
            value[i] = make(shape.element, width)
        end
    end
    return value
end

local function part_of(shape, key)
    return shape.kind == "any" and shape or shape.fields and shape.fields[key] or shape.element
end

return {
    WORLD = WORLD, is_table = is_table, make = make, part_of = part_of, loose_key = loose_key,
    LOOSE_WORLD = LOOSE_WORLD, crate = crate,
    sortable = { [real] = true, [int] = true, [text] = true, [crate] = true },
}
