-- The C functions that vm/natives.h describes, by name. Hold one in a local before calling it in a hot path.
local ffi = require "ffi"
local host = require "host"

ffi.cdef [[
typedef uint32_t td_Type, td_Prefab;
typedef uint64_t td_Entity, td_StringId, td_Asset;
typedef struct td_World td_World;
typedef struct tdi_Vm tdi_Vm;
typedef struct tdi_Native { const char *name, *signature; void *address; } tdi_Native;
]]

local find = ffi.cast("const tdi_Native *(*)(const char *)", host.find_native)

--- Makes a type that Lua has not heard of opaque. A later cdef may still give `struct NAME` its members.
---@param name string
local function declare_opaque(name)
    if not pcall(ffi.typeof, name) then
        ffi.cdef(("typedef struct %s %s;"):format(name, name))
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
        for type_name in signature:gsub("const", ""):gmatch("([%w_]+) *%*") do
            declare_opaque(type_name)
        end
        natives[name] = ffi.cast(signature, native.address)
        return natives[name]
    end,
})

return natives
