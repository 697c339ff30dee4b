-- Saving, loading, beginning again and ending. Rules, tests and the view can all ask.
local arguments = require "arguments"
local native = require "native"
local vm = require "vm"

---@class td
local td = require "td"

-- As AskKind in sim/world/asks.h.
local KINDS = { save = 0, load = 1, delete_save = 2, list_saves = 3, restart = 4, quit = 5 }

---@param name string
---@param slot? string
---@param note? string
local function ask(name, slot, note)
    if vm.role == "view" and not vm.loading then
        require("view.saves").ask(name, slot, note)
    else
        native.tdi_lua_ask(vm.handle, KINDS[name], slot, note)
        vm.check()
    end
end

--- Saves the state that this tick ends with. Rules get the command `td.Saved` when it is on the disk, or
--- has failed.
---@param slot string up to 64 bytes, without control characters
---@param note? string for menus; up to 255 bytes
function td.save(slot, note)
    ask("save", arguments.c_text(slot, "td.save", "slot"),
        note ~= nil and arguments.c_text(note, "td.save", "note") or nil)
end

--- Replaces the state by a save after this tick, but for the persistent singletons. The next tick gets the
--- command `td.Loaded`; after a failure the game goes on as it was.
---@param slot string
function td.load(slot)
    ask("load", arguments.c_text(slot, "td.load", "slot"))
end

--- Empties a slot. Rules get the command `td.SaveDeleted`.
---@param slot string
function td.delete_save(slot)
    ask("delete_save", arguments.c_text(slot, "td.delete_save", "slot"))
end

--- Has rules sent the command `td.SavesListed`, with the slots that can be loaded, the newest first.
function td.list_saves()
    ask("list_saves")
end

--- Begins a new game after this tick, with another seed, the same players and the same persistent singletons.
function td.restart()
    ask("restart")
end

--- Ends the game after this tick, or in the view after this frame, once all saves are written.
function td.quit()
    ask("quit")
end
