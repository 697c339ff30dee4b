-- What vectors, matrices and random streams say when they are misused.
local vm = require "vm"

local OPERATORS = {
    __add = "+", __sub = "-", __mul = "*", __div = "/", __mod = "%", __pow = "^", __lt = "<", __le = "<=",
}

---@param value any
---@return string? text nil for what `..` does not take
local function as_text(value)
    if type(value) == "string" then return value end
    if type(value) == "number" then return (tostring(value + 0)) end
    local kind = vm.kind_of(value)
    return kind and kind.parts and tostring(value) or nil
end

---@param name string
---@param parts string[]
---@param methods table<string, function>
---@return table refuse
return function(name, parts, methods)
    local refuse = {}

    ---@param key any
    function refuse.key(key)
        local names = vm.names(methods)
        for i, part in ipairs(parts) do
            table.insert(names, i, part)
        end
        vm.fail("a %s has no part or method %s%s", name, vm.show(key), vm.choices(key, names))
    end

    ---@param key any
    ---@param value any
    function refuse.part(key, value)
        for _, part in ipairs(parts) do
            if part == key then
                vm.fail("part '%s' of a %s must be a number, not %s", key, name, vm.show(value))
            end
        end
        vm.fail("a %s has no part %s%s", name, vm.show(key), vm.choices(key, parts))
    end

    ---@param a any
    ---@param operator string
    ---@param b any
    function refuse.operands(a, operator, b)
        local rule = (operator == "+" or operator == "-") and "both sides must be of one type"
            or ("a %s goes with a number or another %s"):format(name, name)
        vm.fail("cannot work out %s %s %s: %s", vm.show(a), operator, vm.show(b), rule)
    end

    ---Gives a metatable `..`, and a refusal for each operator that it lacks.
    ---@param meta table
    function refuse.complete(meta)
        for event, operator in pairs(OPERATORS) do
            meta[event] = meta[event] or function(a, b)
                local is_order = operator:find("<") and rawget(methods, "length")
                vm.fail("cannot work out %s %s %s: a %s has no such operator%s", vm.show(a), operator,
                    vm.show(b), name, is_order and "; compare parts or lengths instead" or "")
            end
        end
        meta.__unm = meta.__unm or function() vm.fail("a %s cannot be negated", name) end
        function meta.__len()
            vm.fail("# does not work on a %s%s", name, rawget(methods, "length") and "; use v:length()" or "")
        end
        function meta.__call()
            vm.fail("a %s cannot be called", name)
        end
        function meta.__newindex(_, key)
            local part = type(key) == "string" and key or parts[1]
            vm.fail("a %s is a value, so its '%s' cannot be set: assign through what holds it, as in "
                .. "thing.pos.%s = 1, or make a new %s", name, part, parts[1], name)
        end
        function meta.__concat(a, b)
            local left, right = as_text(a), as_text(b)
            if not (left and right) then
                vm.fail("cannot join %s and %s with ..", vm.show(a), vm.show(b))
            end
            return left .. right
        end
    end

    return refuse
end
