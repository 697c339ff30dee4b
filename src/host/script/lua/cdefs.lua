-- Makes the module "generated.c": `c.TD_NAME` is a public constant and `c.td_Name` the ctype of a public
-- type, which is declared to the FFI when it is first asked for.
local ffi = require "ffi"

---@param types table<string, string> the members of a struct in braces, or the type that a name stands for
---@param numbers table<string, number>
---@return any c
return function(types, numbers)
    local c, named, defined = numbers --[[@as table<string, any>]], {}, {}

    ---Lets the FFI parse a name. A struct, or a type that is not public, is opaque for now.
    ---@param name string
    function c.declare(name)
        if not named[name] then
            local meaning = types[name]
            if not meaning or meaning:sub(1, 1) == "{" then meaning = "struct " .. name end
            ffi.cdef("typedef " .. meaning .. " " .. name .. ";")
            named[name] = true
        end
    end

    ---@param name string
    local function define(name)
        if defined[name] then return end
        local meaning = types[name]
        for other, star in meaning:gmatch("(td_%w+) ?(%*?)") do
            if star == "" then define(other) else c.declare(other) end
        end
        c.declare(name)
        if meaning:sub(1, 1) == "{" then ffi.cdef("struct " .. name .. meaning .. ";") end
        defined[name] = true
    end

    ---Memory for one value, as an array.
    ---@param c_type string
    ---@return any
    function c.new(c_type)
        local name = c_type:match("td_%w+")
        if name then define(name) end
        return ffi.new(c_type .. "[1]")
    end

    return setmetatable(c, {
        __index = function(_, name)
            if not types[name] then error("the public headers have no " .. name, 2) end
            define(name)
            c[name] = ffi.typeof(name)
            return c[name]
        end,
    })
end
