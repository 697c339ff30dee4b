-- Puts together generated code. Each type has its own, because LuaJIT folds the upvalues of a function only
-- while few closures share it. In the text, `$name` is one of the helpers below.
local ffi = require "ffi"
local ids = require "data.ids"
local memory = require "data.memory"
local native = require "native"
local refusals = require "data.refusals"
local vectors = require "vectors"
local vm = require "vm"

-- A function may have 60 upvalues, helpers included.
local MOST_NAMED_CONSTANTS = 16

local code = {}

--- No script may run between finding an address and storing there, as the metamethod of a table would.
---@param value any
---@return any
local function to_colour(value)
    if type(value) == "table" then
        value = { rawget(value, 1), rawget(value, 2), rawget(value, 3), rawget(value, 4) }
    end
    return (vectors.to_colour(value))
end

--- Other modules add theirs. A name that starts with "tdi_" is a native, and one that ends with "_at" is the
--- type of a pointer.
---@type table<string, any>
code.helpers = setmetatable({
    abs = math.abs,
    cast = ffi.cast,
    floor = math.floor,
    istype = ffi.istype,
    string_at_address = ffi.string,
    next = next,
    rawequal = rawequal,
    rawget = rawget,
    tonumber = tonumber,
    type = type,
    handle = vm.handle,
    raise = vm.raise,
    state = vm.state,
    shared = memory.shared,
    may_read = memory.may_read,
    stamp_in = memory.stamp_in,
    column_of = memory.column_of,
    living = memory.living,
    find_to_read = memory.find_to_read,
    find_to_write = memory.find_to_write,
    IN_COLLECTION = memory.IN_COLLECTION,
    refusals = refusals,
    id_of_number = ids.of_number,
    number_of_id = ids.number_of,
    vec2 = vectors.vec2,
    vec3 = vectors.vec3,
    vec4 = vectors.vec4,
    quat = vectors.quat,
    colour = vectors.colour,
    to_colour = to_colour,
}, {
    __index = function(helpers, name)
        local pointee = string.match(name, "^(.*)_at$")
        helpers[name] = pointee and ffi.typeof(pointee .. " *") or native[name]
        return helpers[name]
    end,
})

--- The constants of one chunk.
---@class tdi.Unit
---@field private constants any[]
---@field private rare any[]
local Unit = {}
Unit.__index = Unit

---@return tdi.Unit
function code.unit()
    return setmetatable({ constants = {}, rare = {} }, Unit)
end

--- An expression for a value that is seldom needed.
---@param value any
---@return string
function Unit:seldom(value)
    self.rare[#self.rare + 1] = value
    return "rare[" .. #self.rare .. "]"
end

--- An expression for a value, which the JIT can take as constant.
---@param value any
---@return string
function Unit:constant(value)
    if #self.constants == MOST_NAMED_CONSTANTS then
        return self:seldom(value)
    end
    self.constants[#self.constants + 1] = value
    return "constant" .. #self.constants
end

--- Runs the text, and returns what that does.
---@param text string
---@param name string
---@return any ...
function Unit:run(text, name)
    local lines, declared = { "local helpers, constants, rare = ..." }, {}
    for i = 1, #self.constants do
        lines[#lines + 1] = "local constant" .. i .. " = constants[" .. i .. "]"
    end
    text = string.gsub(text, "%$([%w_]+)", function(helper)
        if not declared[helper] then
            declared[helper] = true
            lines[#lines + 1] = "local " .. helper .. " = helpers." .. helper
        end
        return helper
    end)
    return vm.compile(table.concat(lines, " ") .. " " .. text, "data/" .. name, code.helpers, self.constants,
        self.rare)
end

--- Replaces each word of capitals that `parts` has.
---@param template string
---@param parts table<string, string|number>
---@return string
function code.expand(template, parts)
    return (string.gsub(template, "%f[%w_$][%u_]+%f[^%w_]", parts))
end

--- A number as code that reads back exactly.
---@param number number
---@return string
function code.number(number)
    return number == math.huge and "1e999" or number == -math.huge and "-1e999"
        or string.format("%.17g", number)
end

return code
