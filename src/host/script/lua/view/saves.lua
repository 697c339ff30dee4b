-- The view's way to the saves.
local calls = require "view.calls"
local native = require "native"
local vm = require "vm"

local saves = {}

---@param where string
---@return any td_Saves
function saves.handle(where)
    local handle = native.tdi_view_saves(vm.handle)
    if handle == nil then calls.refuse(where) end
    return handle
end

--- What api/flow.lua does in the view.
---@param name string
---@param slot? string
---@param note? string
function saves.ask(name, slot, note)
    local where, ok = "td." .. name, false
    if name == "quit" then
        ok = native.td_engine_quit(native.tdi_view_engine(vm.handle))
    elseif name == "save" then
        ok = native.td_saves_save(saves.handle(where), slot, note)
    elseif name == "load" then
        ok = native.td_saves_load(saves.handle(where), slot)
    elseif name == "delete_save" then
        ok = native.td_saves_delete(saves.handle(where), slot)
    elseif name == "restart" then
        ok = native.td_saves_restart(saves.handle(where))
    else
        vm.fail("td.list_saves is for rules; the view gets the list at once from td.saves()")
    end
    if not ok then calls.refuse(where) end
end

return saves
