-- What the functions of view/api/ share.
local arguments = require "arguments"
local c = require "generated.c"
local ffi = require "ffi"
local vectors = require "vectors"
local vm = require "vm"

local calls = {
    --- Where natives leave the numbers that they return.
    ---@type any
    numbers = ffi.new("float[16]"),
    SPACES = { world = c.TD_SPACE_WORLD, screen = c.TD_SPACE_SCREEN },
    WHITE = vectors.colour(1, 1, 1, 1),
}

--- Raises td_error(), under the name that the script used.
---@param where string such as "td.circle"
function calls.refuse(where)
    vm.state.refused = false
    local message = string.gsub(vm.message(), "^td%.[%w_]+: ", "")
    message = string.gsub(message, "^%a+%[0%]%.", "")
    message = string.gsub(message, "^called outside a frame.*",
        "there is no frame yet; call this inside td.draw(function() ... end)")
    vm.fail("%s: %s", where, message)
end

--- Makes the check of a table of options, which may be left out. The names in a table are checked once in a
--- row of calls, as that loop would keep the caller's from being compiled.
---@param where string
---@param names string[]
---@return fun(options: any): table
function calls.options(where, names)
    local known, none = {}, {}
    for _, name in ipairs(names) do
        known[name] = true
    end
    local checked = { last = none }
    return function(options)
        if options == nil then return none end
        if rawequal(options, checked.last) then return options end
        if type(options) ~= "table" then
            arguments.refuse(options, where, "options", "a table with any of " .. table.concat(names, ", "))
        end
        for key in next, options do
            if not known[key] then
                vm.fail("%s: there is no option %s%s", where, vm.show(key), vm.choices(key, names))
            end
        end
        checked.last = options
        return options
    end
end

return calls
