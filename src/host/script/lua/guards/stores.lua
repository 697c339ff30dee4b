-- Keeps state out of the VM: after sealing, scripts may not change what was made while they loaded.
local borders = require "guards.borders"
local key_of = require "guards.keys"
local vm = require "vm"

local getmetatable, rawget, type = debug.getmetatable, rawget, type
local kind_of, note_store = vm.kind_of, borders.note_store

-- LuaJIT gives up on a longer chain of __newindex tables.
local MAX_FORWARDS = 100

local stores = {}

--- True for a table that was made at load, and a name for one that was never writable.
---@type table<table, true|string>
local frozen = setmetatable({}, { __mode = "k" })

--- The metatables that scripts have set, which the library fills.
---@type table<table, true>
stores.metatables = setmetatable({}, { __mode = "k" })

--- The script's closure that holds each upvalue that was made at load, by debug.upvalueid().
---@type table<any, function>
local sealed_upvalues = {}

---@param action string such as "cannot assign to the global 'x'"
---@param value any
local function refuse(action, value)
    local kind = kind_of(value)
    if kind and kind.is_reference then
        vm.fail("%s: a reference cannot be kept past its system. Keep the entity instead, in td.state or a "
            .. "component, and ask td.get for the reference each time", action)
    end
    vm.fail("%s. Each thread has its own copy of what a script made at load, and none is saved; keep what "
        .. "changes in td.state { ... } or in a component", action)
end

---@param t table
---@param value any
---@param action string
local function refuse_table(t, value, action)
    if frozen[t] ~= true then
        vm.fail("%s: %s is read-only", action, frozen[t])
    end
    refuse(action .. ": its table was made at load", value)
end

---@param t table
---@param key any
---@param value any
local function note(t, key, value)
    if type(key) == "number" then
        if key ~= key then
            borders.end_trace() -- compiled code would store under NaN, which the interpreter refuses
        end
        note_store(t, key, value)
    elseif type(key) == "string" and key == "__mode" and type(value) == "string" and stores.metatables[t]
        and vm.deterministic then
        vm.fail("rules cannot make a table weak: what it kept would depend on when memory is collected")
    end
end

--- Precedes a raw store by the library.
---@param t table
---@param key any nil if no element is stored
---@param value any
---@param what string the library's function
function stores.check_store(t, key, value, what)
    if frozen[t] then
        refuse_table(t, value, what .. " cannot change its argument")
    end
    note(t, key, value)
end

---@param t table
---@param key any
---@return any handler the __newindex that a store would go to
local function handler_of(t, key)
    local meta = getmetatable(t)
    local handler = meta and rawget(meta, "__newindex")
    if handler and type(rawget(t, key_of(key))) == "nil" then
        return handler
    end
    return nil
end

---@param t table
---@param key any
---@return table? table the one that a store reaches, unless a function takes it
local function follow(t, key)
    for _ = 1, MAX_FORWARDS do
        local handler = handler_of(t, key)
        if type(handler) ~= "table" then
            return not handler and t or nil
        end
        borders.end_trace()
        t = handler
    end
    return nil
end

--- Precedes a script's `t[key] = value`.
---@param t any
---@param key any
---@param value any
---@param text string the target as the script has it
---@param is_new boolean? whether the running call made `t`. Looking it up would make the JIT allocate it.
---@return boolean fails whether `t` cannot be indexed at all
local function store(t, key, value, text, is_new)
    if type(t) ~= "table" then
        return type(t) ~= "cdata" and type(t) ~= "userdata"
    end
    local handler = handler_of(t, key)
    if handler then
        t, is_new = type(handler) == "table" and follow(handler, key), false
        if not t then
            return false
        end
    end
    -- A table that gets a new key must be allocated: a side trace would add that key once for each store.
    if (not is_new or type(rawget(t, key)) == "nil") and frozen[t] then
        refuse_table(t, value, "cannot assign to " .. text)
    end
    note(t, key, value)
    return false
end
stores.store = store

---@param value any
---@return boolean?
local function is_vector(value)
    return type(value) == "cdata" and value.hidden_kind.is_vector
end
stores.is_vector = is_vector

---@param vector any
---@param part string
---@param number any
---@return any vector a copy with that part set
local function with(vector, part, number)
    if not is_vector(vector) then
        vm.fail("cannot set '%s': this assignment has replaced its vector with %s", part, vm.show(vector))
    end
    return (vector.hidden_kind.with(vector, part, number))
end
stores.with = with

local PLACE = {
    __newindex = function(place, _, value)
        local t, key = place.t, place.key
        if place.part and is_vector(place.object) then
            value = with(t[key], place.part, value)
        elseif place.part then
            t, key = place.object, place.part
        end
        if store(t, key, value, place.text) then
            vm.fail("cannot assign to %s: attempt to index a %s value", place.text, type(t))
        elseif type(t) == "table" and (key == nil or key ~= key) and not handler_of(t, key) then
            vm.fail("table index is %s", key == nil and "nil" or "NaN")
        end
        t[key] = value
    end,
}

--- A table whose field `value` stands for t[key] or t[key][part], where a function has no locals to spare.
---@param t any
---@param key any
---@param text string
---@param part string?
---@return table
function stores.place(t, key, text, part)
    if part and not t then
        vm.fail("cannot assign to %s: attempt to index a %s value", text, type(t))
    end
    return (setmetatable({ t = t, key = key, text = text, part = part, object = part and t[key] }, PLACE))
end

---@param name string
---@param value any
---@return any value
function stores.global(name, value)
    if vm.sealed then
        refuse("cannot assign to the global '" .. name .. "' after load (is 'local' missing?)", value)
    end
    return value
end

---@param closure function
---@param name string
---@return boolean
local function is_sealed_upvalue(closure, name)
    local index = 1
    while assert(debug.getupvalue(closure, index)) ~= name do
        index = index + 1
    end
    return sealed_upvalues[debug.upvalueid(closure, index)] ~= nil
end

---@param name string
---@param is_late boolean? whether the variable was made after sealing; nil if the script had no room to know
---@param value any
---@return any value
function stores.upvalue(name, is_late, value)
    if not is_late and vm.sealed
        and (is_late == false or is_sealed_upvalue(debug.getinfo(2, "f").func, name)) then
        refuse("cannot assign to '" .. name .. "', a variable that was made at load", value)
    end
    return value
end

---@return boolean
function stores.sealed()
    return vm.sealed
end

---@param t any
---@return boolean
function stores.is_frozen(t)
    return frozen[t] ~= nil
end

--- Makes a table read-only for scripts from now on, in any VM. The tables within it are not affected.
---@generic T: table
---@param t T
---@param name string for messages
---@return T
function stores.protect(t, name)
    frozen[t] = name
    return t
end

--- Freezes every table that scripts can reach from `roots`.
---@param roots any[]
function stores.seal(roots)
    local seen, waiting = {}, {}
    ---@param value any
    local function reach(value)
        if (type(value) == "table" or type(value) == "function") and not seen[value] then
            seen[value] = true
            waiting[#waiting + 1] = value
        end
    end
    reach(roots)
    while #waiting > 0 do
        local value = table.remove(waiting)
        if type(value) == "table" then
            frozen[value] = frozen[value] or true
            reach(getmetatable(value))
            for key, element in next, value do
                reach(key)
                reach(element)
            end
        else
            local info = debug.getinfo(value, "Su")
            for index = 1, info.source:byte() == 64 and info.nups or 0 do
                sealed_upvalues[debug.upvalueid(value, index)] = value
                reach((select(2, debug.getupvalue(value, index))))
            end
        end
    end
end

return stores
