-- The system that this VM is running.
local running = {
    --- Stands for none.
    ---@type tdi.System
    NONE = { name = "", where = "", entry = 0, def = false, strings = {}, terms = {}, alone = true, folds =
        {},
        staged = {} },
    --- Every system, in the order of declaration.
    ---@type tdi.System[]
    declared = {},
}

--- Each way into the VM that may reach a script sets it.
running.system = running.NONE

return running
