-- The parts of Lua that scripts do not get, each with the reason and what to use instead.
local NO_CODE = "all code must come from the game's files, which the engine checks; use require"
local NO_ENVIRONMENTS = "all of a game's files share one set of globals; return a table from a module instead"
local NO_MACHINE = "scripts cannot reach the machine; a game's C can offer functions to its Lua"
local NO_MEMORY = "the use of memory differs from run to run"

---@type table<string, string>
return {
    os = "scripts cannot reach the system or its clock, which differ from machine to machine; use "
        .. "td.tick() or td.dt for time. Random numbers need no seeding",
    io = "scripts cannot reach files or the terminal; use print for output, and require for data",
    debug = "it would reach round the engine's checks; an error that is not caught comes with a traceback",
    ffi = NO_MACHINE,
    jit = "the engine runs the compiler, and tells you what keeps a system from being compiled",
    package = "require finds the game's own modules from its folder, and no others",
    load = NO_CODE,
    loadstring = NO_CODE,
    loadfile = NO_CODE,
    dofile = NO_CODE,
    getfenv = NO_ENVIRONMENTS,
    setfenv = NO_ENVIRONMENTS,
    module = NO_ENVIRONMENTS,
    newproxy = "finalisers run at times that differ from run to run; use a table with a metatable",
    gcinfo = NO_MEMORY,
    love = "this is Tandem, whose functions are in 'td'",
    ["string.dump"] = "bytecode would get round the engine's checks",
}
