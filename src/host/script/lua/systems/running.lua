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
    --- The parallel script that ran last, and whether it has queued an add of itself since it went on.
    ---@type { info: tdi.TypeInfo|false, entity: number, added_again: boolean }
    script = { info = false, entity = 0, added_again = false },
}

--- Each way into the VM that may reach a script sets it.
running.system = running.NONE

return running
