-- Where a script's progress is in the world. The structs are those of machine/progress.c.
local ffi = require "ffi"
local native = require "native"
local vm = require "vm"

ffi.cdef [[
typedef struct tdi_ScriptLoop { td_StringId name; double at, limit, step; } tdi_ScriptLoop;
typedef struct tdi_ScriptProgress {
    double wake;
    uint64_t version;
    td_StringId listens;
    td_Entity child;
    double due;
    td_StringId point, label;
    uint32_t context;
    uint16_t occurrence, real_clock;
    tdi_ScriptLoop *loops;
    int32_t loop_count;
    td_Type loops_type;
} tdi_ScriptProgress;
typedef struct tdi_ScriptCall { td_StringId script, caller_script; td_Entity caller; } tdi_ScriptCall;
typedef struct tdi_ScriptTypes { td_Type progress, call, run; } tdi_ScriptTypes;
typedef struct tdi_ScriptInfo { td_StringId name; td_Type type; uint32_t offset; } tdi_ScriptInfo;
typedef struct tdi_ScriptList { double *entities; int count, capacity; } tdi_ScriptList;
]]

---@class tdi.Script
---@field name string
---@field id number the string id of its name
---@field info tdi.TypeInfo
---@field native any a tdi_ScriptInfo
---@field where string "file:line" of its declaration
---@field options table
---@field body function
---@field points tdi.ResumePoint[] in the order of the text
---@field points_by_id table<number, tdi.ResumePoint[]> by occurrence
---@field terms tdi.Term[] its `each`
---@field steps? tdi.ScriptSteps
---@field real_clock boolean
---@field calls boolean whether it holds a td.call
---@field hears table<tdi.TypeInfo, boolean> the messages for which it has a handler
---@field last_system? string the name of the last that was declared for it

local handle, cast, root = vm.handle, ffi.cast, native.tdi_vm_root
local find = native.tdi_script_progress
local progress_pointer = ffi.typeof("tdi_ScriptProgress *")
local call_pointer = ffi.typeof("const tdi_ScriptCall *")
local types = ffi.new("tdi_ScriptTypes") --[[@as any]]

local progress = {
    --- The engine's own types, once `prepare` has run.
    types = types,
    ---@type tdi.Script[]
    scripts = {},
    ---@type table<number, tdi.Script>
    by_id = {},
    --- A tdi_ScriptInfo for each former name of a script.
    ---@type ffi.cdata*[]
    former = {},
    ---@type table<tdi.TypeInfo, tdi.Script>
    by_info = {},
    --- Stands for the resume points of all the game's scripts.
    version = 0,
}

--- A game without scripts does without these types.
function progress.prepare()
    if types.progress == 0 and not native.tdi_script_types(handle, types) then
        vm.raise()
    end
end

--- The string id of a text.
---@param text string
---@return number
function progress.id(text)
    return (native.tdi_script_id(text, #text))
end

--- A tdi_ScriptProgress *, to use at once, or nil where the entity does not run the script.
---@param script tdi.Script
---@param entity number
---@return any
function progress.of(script, entity)
    local saved = cast(progress_pointer, find(handle, script.native, entity))
    return saved ~= nil and saved or nil
end

--- Entities that hold a called script may still name it as it was.
---@param script tdi.Script
---@param name string
function progress.note_former_name(script, name)
    local id = progress.id(name)
    progress.by_id[id] = script
    progress.former[#progress.former + 1] = ffi.new("tdi_ScriptInfo", id, script.info.id,
        script.info.private_offset)
end

--- The script that `caller` has started on `child`, unless that is gone.
---@param caller number
---@param child number
---@return tdi.Script?
function progress.callee(caller, child)
    local call = child ~= 0 and cast(call_pointer, root(handle, types.call, child, false)) --[[@as any]]
    if call and call ~= nil and tonumber(call.caller) == caller then
        return progress.by_id[tonumber(call.script)]
    end
end

return progress
