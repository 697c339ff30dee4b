-- What stands for an object's address, which differs from run to run.
local vm = require "vm"

local state = vm.state

local WEAK_KEYS = { __mode = "k" }

local identity = {
    --- Of constant tables, given by order.name().
    ---@type table<table, string>
    names = setmetatable({}, WEAK_KEYS),
}

local lasting, lasting_count = setmetatable({}, WEAK_KEYS), 0
local passing, passing_count, passing_call, passing_row = {}, 0, -1, -1

--- Numbers objects as they are first asked about. Once sealed, the count starts again with each call of a
--- rule, so that it does not depend on which thread ran the calls before.
---@param value any
---@return integer
function identity.number(value)
    if not vm.sealed and not lasting[value] then
        lasting_count = lasting_count + 1
        lasting[value] = lasting_count
    end
    if lasting[value] then
        return lasting[value]
    end
    if passing_call ~= state.call or passing_row ~= state.row then
        passing, passing_count = setmetatable({}, WEAK_KEYS), lasting_count
        passing_call, passing_row = state.call, state.row
    end
    if not passing[value] then
        passing_count = passing_count + 1
        passing[value] = passing_count
    end
    return passing[value]
end

return identity
