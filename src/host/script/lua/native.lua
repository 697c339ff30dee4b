-- The C functions that vm/natives.h describes, by name. Hold one in a local before calling it in a hot path.
local c = require "generated.c"
local ffi = require "ffi"
local host = require "host"

for name in string.gmatch("td_Type td_Prefab td_Entity td_StringId td_Asset td_World tdi_Vm", "%S+") do
    c.declare(name)
end
ffi.cdef "typedef struct tdi_Native { const char *name, *signature; void *address; } tdi_Native;"

local find = ffi.cast("const tdi_Native *(*)(const char *)", host.find_native)

--- Makes a type that Lua has not heard of opaque. A later cdef may still give `struct NAME` its members.
---@param name string
local function declare_opaque(name)
    if not pcall(ffi.typeof, name) then
        c.declare(name)
    end
end

---@type table<string, function>
local natives = setmetatable({}, {
    __index = function(natives, name)
        local native = find(name)
        if native == nil then
            error("there is no native named " .. name, 2)
        end
        local signature = ffi.string(native.signature):gsub("_Bool", "bool")
        for type_name in signature:gmatch("%f[%w]td_%w+") do
            c.declare(type_name)
        end
        for type_name in signature:gsub("const", ""):gmatch("([%w_]+) *%*") do
            declare_opaque(type_name)
        end
        natives[name] = ffi.cast(signature, native.address)
        return natives[name]
    end,
})

return natives
