-- What rewritten scripts call.
local guards = {}

function guards.load(name, text, env)
    return load(text, "@" .. name, "t", env)
end

function guards.seal() end
function guards.protect() end
function guards.check_store() end
function guards.spend() end

function guards.is_frozen()
    return false
end

function guards.length(value)
    return #value
end

return guards
