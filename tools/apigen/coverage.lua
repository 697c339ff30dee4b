-- Decides what each public C function is in Lua, and refuses one that nobody has decided about.
local bindings = require "apigen.bindings"
local text = require "apigen.text"

---@class apigen.Rules see rules.lua
---@field generate string
---@field direct table<string, string>
---@field docs table<string, string>
---@field spelt table<string, string>
---@field unused table<string, string>
---@field sections [string, string][]

---@class apigen.Verdict
---@field lua? string how Lua spells it
---@field reason? string why Lua has no use for it
---@field generate? boolean

local VIEW_PREFIXES = { "draw_", "canvas_", "engine_", "past_" }

---@param item apigen.Item
---@return string name that it has in Lua, unless it is the view's
local function lua_name(item)
    local class, method = bindings.method(item)
    if class and class ~= "Random" then return "td." .. class .. ":" .. method end
    return (item.name:gsub("^td_", "td."))
end

---@param item apigen.Item
---@param by_hand table<string, string>
---@return apigen.Verdict?
local function find_by_hand(item, by_hand)
    if by_hand[lua_name(item)] then return { lua = lua_name(item) } end
    for _, prefix in ipairs(VIEW_PREFIXES) do
        local name = item.name:gsub("^td_" .. prefix, "td.")
        if (by_hand[name] or ""):find("/view/") then return { lua = name } end
    end
end

---@param api apigen.Api
---@param rules apigen.Rules
---@param by_hand table<string, string> the names that the engine's Lua defines, with their files
---@return table<string, apigen.Verdict> verdicts by C's name
return function(api, rules, by_hand)
    local listed, problems = {}, {}

    ---@param format string
    ---@param ... string
    local function object(format, ...)
        problems[#problems + 1] = format:format(...)
    end

    ---@param names string separated by spaces
    ---@param verdict apigen.Verdict
    local function list(names, verdict)
        for name in names:gmatch("%S+") do
            if listed[name] then object("%s is listed twice", name) end
            listed[name] = verdict
        end
    end

    list(rules.generate, { generate = true })
    for _, spellings in ipairs({ rules.direct, rules.spelt }) do
        for name, spelling in pairs(spellings) do
            list(name, { lua = spelling })
            for member in spelling:gmatch("%f[%w]td%.[%w_]+") do
                if not by_hand[member] then object("%s is spelt with %s, which Lua lacks", name, member) end
            end
        end
    end
    for reason, names in pairs(rules.unused) do
        list(names, { reason = reason })
    end

    local verdicts, used = {}, {}
    for _, header in ipairs(api.headers) do
        used[header.name] = true
        for _, item in ipairs(header.items) do
            if item.kind == "function" then
                local name = lua_name(item)
                local verdict = listed[item.name] or listed[header.name] or find_by_hand(item, by_hand)
                if not verdict then
                    object("%s (%s) is neither listed nor written by hand as %s", item.name, item.place, name)
                elseif verdict.generate then
                    verdict = { generate = true, lua = name }
                    if by_hand[name] then
                        object("%s is listed to be generated, but written by hand", item.name)
                    end
                end
                verdicts[item.name], used[item.name] = verdict, true
            end
        end
    end
    for _, names in ipairs({ listed, rules.docs }) do
        for name in pairs(names) do
            if not used[name] then object("%s is listed, but no public header has it", name) end
        end
    end
    table.sort(problems)
    if #problems > 0 then
        text.fail("tools/apigen/rules.lua must say what each public C function is in Lua:\n  %s",
            table.concat(problems, "\n  "))
    end
    return verdicts
end
