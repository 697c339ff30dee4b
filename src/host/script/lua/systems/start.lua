-- The functions that make the state of a new game.
local vm = require "vm"

local start = {
    ---@type function[]
    functions = vm.keep({}),
}

function start.run()
    for _, fn in ipairs(start.functions) do
        fn()
    end
end

return start
