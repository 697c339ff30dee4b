-- The terms of queries and of `each`.
local expect = require "systems.expect"
local vm = require "vm"

---@class tdi.Term
---@field info tdi.TypeInfo
---@field access "read"|"write"|"with"|"without"|"changed"
---@field optional boolean
---@field gives boolean whether it passes a value to the script

local terms = {
    MAX = 12,
    --- As td_Access.
    ACCESS = { read = 0, write = 1, with = 2, without = 3, changed = 4 },
}

---@type table<string, userdata>
local made = {}

--- How a script would write a term.
---@param term tdi.Term
---@return string
function terms.text(term)
    local text = term.info.name
    text = term.access == "read" and text or "td." .. term.access .. "(" .. text .. ")"
    return term.optional and "td.optional(" .. text .. ")" or text
end

--- The script's value for a term: always the same one.
---@param info tdi.TypeInfo
---@param access "read"|"write"|"with"|"without"|"changed"
---@param optional boolean
---@return any
function terms.value(info, access, optional)
    local term = { info = info, access = access, optional = optional,
        gives = access ~= "with" and access ~= "without" }
    local text = terms.text(term)
    made[text] = made[text] or vm.opaque({ name = "term", term = term }, text)
    return made[text]
end

--- A component by itself is a term that reads.
---@param value any
---@param where string
---@return tdi.Term
function terms.of(value, where)
    local kind = vm.kind_of(value)
    return kind and kind.term or { info = expect.type(value, where, "component"), access = "read",
        optional = false, gives = true }
end

return terms
