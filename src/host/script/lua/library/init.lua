-- The scripts' standard library.
local vm = require "vm"

local library, loaded = {}, vm.keep({})

function library.require(name)
    if loaded[name] == nil then
        loaded[name] = require("sources").load(name:gsub("%.", "/") .. ".lua")(name) or true
    end
    return loaded[name]
end

for name in ([[assert error ipairs pairs next pcall xpcall select tonumber tostring type unpack setmetatable
    getmetatable rawget rawset rawequal math string table bit coroutine]]):gmatch("%a+") do
    vm.env[name] = _G[name]
end
vm.env.require = library.require

function vm.env.print(...)
    local parts = {}
    for i = 1, select("#", ...) do
        parts[i] = tostring((select(i, ...)))
    end
    require("output").line(table.concat(parts, "\t"))
end

return library
