-- How a VM starts. The module "host" comes from vm/modules.c.
local host = require "host"

local boot = {}

---@param prefix string
local function require_all(prefix)
    for _, name in ipairs(host.modules) do
        if name:sub(1, #prefix) == prefix then
            require(name)
        end
    end
end

--- Loads the engine's own modules.
function boot.prepare()
    if host.jit then
        -- Fused multiply-adds and narrowing to integers give other bits than the interpreter does.
        jit.opt.start("-fuse", "-narrow")
        -- Lifting a check of bounds out of a loop can lose it.
        jit.opt.start("-abc")
        -- A trace that was recorded while an upvalue was open stores to it without telling the collector,
        -- which would then free the value. So each collection runs from start to end in one step.
        collectgarbage("setstepmul", 0)
        -- Every field access is an inlined function with guards, so traces are longer than in plain Lua.
        jit.opt.start("maxtrace=16000", "maxmcode=16384", "sizemcode=512", "maxrecord=16000",
            "maxirconst=2000", "maxside=400", "loopunroll=20")
        -- LuaJIT corrupts its stack if it runs out of snapshots while it records a call to C that returns a
        -- bool. With this limit, too long a trace is given up at a safe point instead.
        jit.opt.start("maxsnap=60000")
        -- Declaring runs once, so only its longest loops repay compiling.
        jit.opt.start("hotloop=2000")
    else
        jit.off()
    end
    collectgarbage("stop")
    require "systems.observe" -- first, since it may stand in for natives
    require "library.init"
    require_all("api.")
    require_all(host.role .. ".api.")
    require("vm").env.td = require("guards").protect(require "td", "td")
    require "explain"
    collectgarbage("restart")
end

--- Runs sim.lua.
function boot.load()
    local vm = require "vm"
    if require("sources").exists("sim.lua") then
        require("library.init").require("sim")
    end
    for _, fn in ipairs(vm.when_loaded) do
        fn()
    end
    vm.loading, vm.owner = false, nil
    if vm.deterministic then
        require("guards").seal({ vm.env, vm.kept })
        vm.sealed = true
    end
    jit.opt.start("hotloop=56") -- LuaJIT's default
end

--- Makes the state of a new game.
function boot.start()
    require("systems.start").run()
end

return boot
