-- Checks that a value is a type of the right role, or a function.
local types = require "data.types"
local vm = require "vm"

local NO_CALLBACKS = ". A function cannot be saved: declare a td.message and handle it with td.on, or "
    .. "td.wait in a td.script"

local expect = {}

---@param value any
---@return string
local function describe(value)
    local info = types.of(value)
    if value == nil then
        return "nil (is its name misspelt, or declared further down?)"
    elseif not info then
        return vm.show(value)
    end
    return info.role == "value" and "the plain type " .. info.name or "the " .. info.role .. " " .. info.name
end

---@param value any
---@param where string such as "td.add"
---@param role string
---@param other_role? string
---@return tdi.TypeInfo
function expect.type(value, where, role, other_role)
    local info = types.of(value)
    if not info or (info.role ~= role and info.role ~= other_role) then
        vm.fail("%s: expected %s %s%s, not %s%s", where, role == "event" and "an" or "a", role,
            other_role and " or " .. other_role or "", describe(value),
            role == "message" and type(value) == "function" and NO_CALLBACKS or "")
    end
    return info --[[@as tdi.TypeInfo]]
end

--- `expect.type` for hot paths: it remembers the values that have passed.
---@param where string
---@param role string
---@return fun(value: any): tdi.TypeInfo
function expect.checker(where, role)
    local known = {}
    return function(value)
        local info = known[value]
        if not info then
            info = expect.type(value, where, role)
            known[value] = info
        end
        return info
    end
end

---@param value any
---@param where string
---@param what string
---@return function
function expect.callback(value, where, what)
    if type(value) ~= "function" then
        vm.fail("%s: %s must be a function, not %s", where, what, vm.show(value))
    end
    return vm.keep(value)
end

return expect
