-- Puts off loading a module until a script needs it, since each thread's VM loads everything anew.
local td = require "td"

local lazy = {
    ---Where such a module puts its members of `td`.
    ---@type table<string, any>
    td = getmetatable(td).__index,
}

---Has `module` loaded, to fill a table of methods, when one is first found missing.
---@param methods table
---@param module string
function lazy.methods(methods, module)
    setmetatable(methods, {
        __index = function(_, name)
            require(module)
            return rawget(methods, name)
        end,
    })
end

---Has each of these members of `td` made, by loading its module, when it is first asked for.
---@param modules table<string, string> by the name of the member
function lazy.members(modules)
    table.insert(getmetatable(td).providers, {
        find = function(name)
            return modules[name] and require(modules[name]) and rawget(lazy.td, name)
        end,
        names = function()
            return require("vm").names(modules)
        end,
    })
end

return lazy
