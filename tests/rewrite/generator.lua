-- Writes random valid programs that end. They use every form that the rewriter changes, on operands of every
-- type, with line breaks nearly anywhere.
--
-- They leave out what the rewriter is meant to change: a result that may be -0 has 0 added, powers are small
-- and whole, and # is not applied to a table that may have a hole.
local pick = require("kit").pick

local random = math.random

local SPACES = { "\n", "\n", "\r\n", "\r", "\n\n", " -- note\n", " --[[ a\nb ]] ", "\t", " --[==[]]]==] " }
local NUMBERS = { "0", "1", "2", "3", "7", "0.5", "2.25", "1e2", "0x10", "0x.8p1", "0b101", ".75", "3." }
local STRINGS = { '"x"', "'pos'", '"5"', '" 0x10 "', '""', "[[a]]", "[==[\n]]\r\n]==]",
    '"\\x41\\65\\u{e9}\\z \n b"', '"%d\\\n\\""' }
local FIELDS = { "x", "y", "pos", "r", "name", "next", "größe", "goto" }
local GLOBALS = { "g1", "g2", "spy", "tab", "_td_store" }
local LOCALS = { "a", "b", "c", "d", "self", "_td_0", "é" }

local tokens, scope, is_vararg, in_loop, labels

-- Most operands then take any operator, so that a program gets far before it fails.
local is_tame

local function unless_tame(choice, safe)
    return is_tame and random(12) > 1 and safe or choice
end

-- A "\0" before a token keeps it on the line of the one before.
local function put(...)
    for _, token in ipairs { ... } do
        tokens[#tokens + 1] = token
    end
end

local expression, block

local function variable()
    return #scope > 0 and random(5) > 1 and pick(scope) or pick(GLOBALS)
end

local function list(depth, least, most)
    for i = 1, random(least, most) do
        put(i > 1 and "," or nil)
        expression(depth)
    end
end

local function function_body(depth)
    local outer_count, outer_vararg, outer_loop = #scope, is_vararg, in_loop
    put("(")
    local count = random(0, 2)
    for i = 1, count do
        scope[#scope + 1] = pick(LOCALS)
        put(i > 1 and "," or "", scope[#scope])
    end
    is_vararg, in_loop = random(3) == 1, false
    put(is_vararg and count > 0 and "," or "", is_vararg and "..." or "", ")")
    put("if", "deep", "\0(", ")", "then", "return", "end")
    block(depth)
    put("end")
    is_vararg, in_loop = outer_vararg, outer_loop
    for i = #scope, outer_count + 1, -1 do
        scope[i] = nil
    end
end

-- LuaJIT looks past a name that starts an item, and gives the name the line of what follows.
local function constructor(depth)
    put("{")
    for _ = 1, random(0, 4) do
        local form = random(4)
        if form == 1 then
            put(pick(FIELDS), "=")
        elseif form == 2 then
            put("[")
            expression(depth)
            put("]", "=")
        end
        local first = #tokens + 1
        expression(depth)
        put(pick { ",", ";" })
        tokens[first + 1] = "\0" .. tokens[first + 1]
    end
    if tokens[#tokens] ~= "{" and random(2) == 1 then
        tokens[#tokens] = nil
    end
    put("}")
end

local function arguments(depth)
    local form = random(6)
    if form == 1 then
        local first = #tokens + 1
        constructor(depth)
        tokens[first] = "\0{"
    elseif form == 2 then
        put(pick(STRINGS))
    else
        put("\0(")
        list(depth, 0, 3)
        put(")")
    end
end

local function key(depth)
    if random(3) > 1 then
        put(".", pick(FIELDS))
    else
        local first = #tokens + 1
        put("[")
        expression(depth)
        put("]")
        -- A key that is written over several lines loses its name in messages.
        for i = first, #tokens do
            tokens[i] = string.gsub(tokens[i], '^(%z?)["[].*\n.*', "%1'y'")
        end
    end
end

local function prefix(depth)
    local form = depth > 0 and unless_tame(random(10), pick { 1, 4, 7 }) or random(5)
    if form <= 3 then
        put(unless_tame(variable(), pick { "spy", "self", "b" }))
    elseif form <= 5 then
        put(unless_tame("tab", "spy"))
    elseif form == 6 then
        put("(")
        expression(depth - 1)
        put(")")
    elseif form <= 9 then
        prefix(depth - 1)
        key(depth - 1)
    else
        put("log")
        arguments(depth - 1)
    end
end

local function call(depth)
    local form = random(6)
    if form <= 3 then
        put(pick { "log", "log", "none", "math.floor" })
    else
        prefix(depth)
        if form == 4 then
            put(":", pick(FIELDS))
        end
    end
    arguments(depth)
end

local function operand(depth)
    if random(2) == 1 then
        prefix(depth)
    elseif random(3) == 1 then
        call(depth - 1)
    else
        put(pick(unless_tame(random(4) == 1 and STRINGS, NUMBERS) or NUMBERS))
    end
end

local EXPRESSIONS = {
    operand,
    operand,
    call,
    constructor,
    function() put(pick { "nil", "true", "false", is_vararg and "..." or "1" }) end,
    function(depth)
        expression(depth)
        put(pick { "..", "..", "+", "-", "and", "or", "or", "==", "~=", "<", "%" })
        operand(depth)
    end,
    function(depth)
        operand(depth)
        for _ = 1, random(2) do
            put(pick { "/", "%", "*" })
            operand(depth)
        end
        put("+", "0")
    end,
    function(depth)
        put(unless_tame(pick { "g2.n", "tab.n", "nothing" }, pick { "2", "spy", "'2'", "log(3)" }), "^")
        put(unless_tame(pick { "tab.n", "nothing", "none()" },
            pick { "2", "3", "0", "spy", "'4'", "log(2, 3)" }))
    end,
    function(depth)
        put("(", "-")
        operand(depth)
        put("+", "0", ")")
    end,
    function(depth)
        put("not")
        operand(depth)
    end,
    function(depth)
        put("#")
        if is_tame or random(2) == 1 then
            put(unless_tame(pick { "nothing", "tab.n", "tab.none", "none()", "(false)" },
                pick { "'abc'", "{1, 2}", "{log(1, 2, 3)}" }))
        else
            put("no_table", "\0(")
            expression(depth)
            put(")")
        end
    end,
    function(depth)
        put("function")
        function_body(depth)
    end,
    function(depth)
        put(variable(), pick { "%", "..", "+" }, "(", "function")
        function_body(depth + 1)
        put(")", "\0(", ")")
    end,
}

function expression(depth)
    (depth > 0 and pick(EXPRESSIONS) or operand)(depth - 1)
end

local function target(depth)
    if random(3) == 1 then
        put(random(8) == 1 and "g1" or #scope > 0 and pick(scope) or "g2")
    else
        prefix(depth)
        key(depth)
    end
end

local function assignment(depth)
    for i = 1, pick { 1, 1, 2, 3 } do
        put(i > 1 and "," or nil)
        target(depth)
    end
    put("=")
    list(depth, 1, 3)
end

local function loop_body(depth, name)
    local outer_loop = in_loop
    in_loop = true
    scope[#scope + 1] = name
    block(depth)
    scope[#scope + (name and 0 or 1)] = nil
    in_loop = outer_loop
end

local STATEMENTS = {
    assignment,
    assignment,
    assignment,
    call,
    function(depth)
        local first, second = pick(LOCALS), pick(LOCALS)
        put("local", first, ",", second, "=")
        list(depth, 1, 3)
        scope[#scope + 1], scope[#scope + 2] = first, second
    end,
    function(depth)
        put("local", "function", "f")
        scope[#scope + 1] = "f"
        function_body(depth)
    end,
    function(depth)
        put("function", "\0" .. unless_tame(pick { "tab.none.x", "tab.n.x", "g2:name" },
            pick { "g1", "tab.x", "spy.pos.r", "tab.pos:y" }))
        function_body(depth)
    end,
    function(depth)
        put("if")
        expression(depth)
        put("then")
        block(depth)
        if random(2) == 1 then
            put("elseif")
            expression(depth)
            put("then")
            block(depth)
            put("else")
            block(depth)
        end
        put("end")
    end,
    function(depth)
        put("for", "i", "=", pick { "1", "2", "'1'" }, ",")
        put(unless_tame(pick { "0", "tab.n", "spy" }, "2"), ",")
        put(unless_tame("nothing", pick { "1", "-1", "0.5", "'1'", "log(1, 5)", "-log(1)" }), "do")
        put("if", "deep", "\0(", ")", "then", "break", "end")
        loop_body(depth, "i")
        put("end")
    end,
    function(depth)
        put("for", "_", ",", "v", "in", "ipairs", "\0{", "1", ",", "spy", "}", "do")
        loop_body(depth, "v")
        put("end")
    end,
    function(depth)
        put("while", "again", "\0(", ")", "do")
        loop_body(depth)
        put("end")
    end,
    function(depth)
        put("repeat")
        loop_body(depth)
        put("until", "not", "again", "\0(", ")")
    end,
    function(depth)
        labels = labels + 1
        local back, on = "back" .. labels, "on" .. labels
        put("do", "::", back, "::", "do")
        block(depth)
        put("end", "if", "again", "\0(", ")", "then", "goto", back, "end")
        put("goto", on, "local", "z", "::", on, "::", "end")
    end,
}

local function statement(depth)
    local first = #tokens + 1
    pick(depth > 0 and STATEMENTS or { assignment, call })(math.max(depth - 1, 0))
    if tokens[first] == "(" then
        table.insert(tokens, first, "do")
        put("end")
    end
    put(random(5) == 1 and ";" or nil)
end

function block(depth)
    local outer_count = #scope
    for _ = 1, random(0, 3) do
        statement(depth)
    end
    if random(3) == 1 then
        put("return")
        list(depth, 0, 2)
    elseif in_loop and random(6) == 1 then
        put("break")
    end
    for i = #scope, outer_count + 1, -1 do
        scope[i] = nil
    end
end

--- A program in which each of `count` parts runs in `try`. `opening` starts each part's function.
return function(count, opening)
    tokens, scope, labels = {}, { "a", "b", "c" }, 0
    put("local", "a", ",", "b", ",", "c", "=", "3", ",", "spy", ",", "tab")
    for _ = 1, count do
        is_vararg, in_loop, scope = true, false, { "a", "b", "c", "d", "self", "é" }
        is_tame = random(3) > 1
        put(is_tame and "b = spy" or "", "try", "\0(")
        put("function", "(", "d", ",", "self", ",", "é", ",", "...", ")", opening)
        statement(random(1, 3))
        put("do")
        block(2)
        put("end", "log(a, b, c, d, self, é)", "end", ",")
        put(pick { "7", "spy", "tab" }, ",", "spy", ",", "2.5, 1, nil, 3)")
    end
    local text = { pick { "", "", "\239\187\191", "#!lua\n" } }
    for _, token in ipairs(tokens) do
        text[#text + 1] = string.byte(token) ~= 0 and random(5) == 1 and pick(SPACES) or " "
        text[#text + 1] = string.match(token, "^%z*(.*)")
    end
    return table.concat(text)
end
