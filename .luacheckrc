-- Settings of luacheck, for `./dev lint`.
std = "luajit"
max_line_length = 110
codes = true
exclude_files = { "build" }

-- What a game's scripts see: no os, io, ffi or debug.
stds.game = {
    read_globals = {
        "_G", "_VERSION", "assert", "bit", "collectgarbage", "coroutine", "error", "getmetatable", "ipairs",
        "math", "next", "pairs", "pcall", "print", "rawequal", "rawget", "rawlen", "rawset", "require", "select",
        "setmetatable", "string", "table", "tonumber", "tostring", "type", "unpack", "xpcall",
        td = { other_fields = true, read_only = false },
    },
}

-- A system is given its columns by position, whether or not it uses them all, and a script resumes at labels.
local game = { std = "game", unused_args = false, ignore = { "521" } }
files["examples"] = game
files["bench"] = { std = "luajit+game", unused_args = false }
files["tests"] = game
files["tests/script/machine"] = { std = "luajit" }
files["tools/cli"] = game
files["tests/apigen"] = { std = "luajit" }
files["tests/rewrite"] = { std = "luajit" }

-- Declarations without bodies.
files["src/host/script/editor"] = { std = "min", globals = { "td" }, unused = false, max_line_length = false }
