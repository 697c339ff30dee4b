-- What the tables that a test is given have in common.
local vm = require "vm"

--- Lets each function be called with a colon too, and makes an unknown name an error with a suggestion.
---@generic T: table
---@param object T
---@param title string as messages name it
---@return T
return function(object, title)
    for _, name in ipairs(vm.names(object)) do
        local call = object[name]
        object[name] = function(first, ...)
            if rawequal(first, object) then
                return call(...)
            end
            return call(first, ...)
        end
    end
    return setmetatable(object, {
        __index = function(_, name)
            vm.fail("%s has no %s%s", title, vm.show(name), vm.choices(name, vm.names(object)))
        end,
    })
end
