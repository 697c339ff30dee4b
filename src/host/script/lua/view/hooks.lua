-- The functions that scripts have given the view.
local vm = require "vm"

local hooks = {
    --- Until view.lua has run.
    is_open = true,
    ---@type function[]
    reset = {},
    --- `log` is this frame's td_Events, of which `next` have been delivered.
    ---@type { info: any, fn: function, log: any, next: integer }[]
    event = {},
    ---@type { info: any, fn: function }[]
    removed = {},
    ---@type function[]
    background = {},
    ---@type function[]
    draw = {},
    count = 0,
}

---@param list "reset"|"event"|"removed"|"background"|"draw"
---@param where string
---@param entry any
function hooks.add(list, where, entry)
    if not hooks.is_open then
        vm.fail("%s can be called only at the top level of sim.lua, view.lua or a module that they require; "
            .. "once is enough, as its function is kept", where)
    end
    table.insert(hooks[list] --[[@as table]], entry)
    hooks.count = hooks.count + 1
end

return hooks
