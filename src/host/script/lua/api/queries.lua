-- Finding entities by their components.
local expect = require "systems.expect"
local native = require "native"
local observe = require "systems.observe"
local query = require "systems.query"
local terms = require "systems.terms"
local vm = require "vm"

---@class td
local td = require "td"

local count_matches = native.tdi_lua_query_count

--- A condition on an entity's components, for `each` and `td.query`. A component by itself reads.
---@class td.Term

---@param access "read"|"write"|"with"|"without"|"changed"
---@return fun(component: any): td.Term
local function term_maker(access)
    local made = {}
    return function(component)
        local term = made[component]
        if not term then
            term = terms.value(expect.type(component, "td." .. access, "component"), access, false)
            made[component] = term
        end
        return term
    end
end

--- Has the component, and reads it.
---@type fun(component: any): td.Term
td.read = term_maker("read")

--- Has the component, and may write it.
---@type fun(component: any): td.Term
td.write = term_maker("write")

--- Has the component; gives no value.
---@type fun(component: any): td.Term
td.with = term_maker("with")

--- Lacks the component; gives no value.
---@type fun(component: any): td.Term
td.without = term_maker("without")

--- Reads a component with `track_changes`, and keeps only entities on which it was added or changed.
---@type fun(component: any): td.Term
td.changed = term_maker("changed")

local optionals = {}

--- Makes a read or write match entities without the component too; its value is then nil.
---@param term any A component, or `td.write` of one.
---@return td.Term
function td.optional(term)
    local optional = optionals[term]
    if not optional then
        local inner = terms.of(term, "td.optional")
        if inner.access ~= "read" and inner.access ~= "write" then
            vm.fail("td.optional: only a read or a write can be optional, not %s", terms.text(inner))
        end
        optional = terms.value(inner.info, inner.access, true)
        optionals[term] = optional
    end
    return optional
end

--- Loops over entities: `for e, health in td.query(Health, td.without(Dead)) do`. It visits each that matched
--- at the start and still does, once, whatever the loop spawns, despawns, adds or removes.
---@param ... any Components and terms.
---@return fun(): integer, any, any, any, any, any, any, any, any
function td.query(...)
    local self = query.of("td.query", ...)
    return self.step, (query.loop(self)) ---@diagnostic disable-line: redundant-return-value
end

--- How many entities match.
---@param ... any Components and terms.
---@return integer
function td.query_count(...)
    local self = query.of("td.query_count", ...)
    local count = count_matches(vm.handle, self.struct)
    vm.check()
    for i = 1, observe.enabled and #self.reads or 0 do
        observe.note("read", self.reads[i])
    end
    return count
end
