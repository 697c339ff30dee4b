-- The functions that make the state of a new game.
local running = require "systems.running"

local start = {
    ---@type function[]
    functions = {},
}

function start.run()
    running.system = running.NONE
    for _, fn in ipairs(start.functions) do
        fn()
    end
end

return start
