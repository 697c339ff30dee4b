-- For `luacheck .`: what Tandem's scripts can see.
std = {
    read_globals = {
        "_G", "_VERSION", "assert", "bit", "collectgarbage", "coroutine", "error", "getmetatable", "ipairs",
        "math", "next", "pairs", "pcall", "print", "rawequal", "rawget", "rawlen", "rawset", "require", "select",
        "setmetatable", "string", "table", "tonumber", "tostring", "type", "unpack", "xpcall",
        td = { other_fields = true, read_only = false },
    },
}
unused_args = false -- a system is given its entity and components by position
ignore = { "521" } -- unused labels, at which a td.script resumes
exclude_files = { ".tandem" }
