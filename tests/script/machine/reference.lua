-- What docs/lua-scripts.md promises, played by real coroutines in plain Lua.
local reference = {}

--- Both sides run this before the scripts.
reference.PRELUDE = [[
local PRIMES = { 2, 3, 5 }
local function note(s, mark, value)
    print(string.format("%d: tick %d, mark %d, %.3f", s.id, td.tick(), mark, value))
end
local function more(s) s.turns = s.turns + 1 return s.turns < 40 and s.turns % 3 ~= 0 end
local function pair(a) return a + 1, 2 end
local function number(x)
    if x == nil or type(x) == "number" then return x or -1 end
    return x.n
end
local function scale_after(tick) return ({ [20] = 0.5, [30] = 0, [36] = 2, [44] = 0.25, [50] = 1 })[tick] end
local function post(tick, count, send)
    local message = tick % 2 == 0 and Ping or Pong
    for id = 1, count do
        for n = 1, (tick * 7 + id * 3) % 11 - 7 do send(id, message, n + id) end
    end
    if tick % 9 == 0 then send(nil, message, tick) end
end
]]

local Ping, Pong = {}, {}

---@param text string the scripts, which return the list of those to start
---@param ticks integer
---@return string[] lines
function reference.play(text, ticks)
    local lines, tick, now, scale, running = {}, 0, 0, 1, nil
    local env = setmetatable({ Ping = Ping, Pong = Pong }, { __index = _G })

    local function failed(guards)
        for i, holds in ipairs(guards) do
            if not holds() then
                return i
            end
        end
    end

    -- Yields until `over` says so, or one of the loops around the wait has to be left.
    local function block(guards, over)
        while true do
            local done, result = over()
            if done then
                return result
            end
            coroutine.yield()
            local left = failed(guards)
            if left then
                return nil, left
            end
        end
    end

    local function has_passed(start, span)
        return now > start and now - start >= span
    end

    local function start(script, fields)
        local s = { a = 1, b = 2, turns = 0, list = { 7, 8 } }
        for key, value in pairs(fields) do
            s[key] = value
        end
        return coroutine.wrap(function()
            return true, script.body(nil, s)
        end)
    end

    function env.wait(guards, span)
        local began = now
        return block(guards, function()
            return has_passed(began, span)
        end)
    end

    function env.wait_until(guards, holds, condition)
        return block(guards, function()
            local over = holds() and running.passed ~= condition
            running.passed = over and condition or running.passed
            return over
        end)
    end

    function env.receive(guards, message, span)
        local began = now
        return block(guards, function()
            local letter = running.letter
            if letter and letter.type == message then
                running.letter = nil
                return true, letter
            end
            local timed_out = span and has_passed(began, span)
            running.listens = not timed_out and message
            return timed_out
        end)
    end

    -- A parallel script hands over to a system that runs alone, which looks at its loops first.
    function env.call(guards, script, fields)
        local left = running.parallel and failed(guards)
        running.passed = not running.parallel and running.passed
        running.parallel = false
        if left then
            return nil, left
        end
        local go_on = start(script, fields)
        return block(guards, function()
            local done, result = go_on()
            running.in_call = not done
            return done, result
        end)
    end

    function env.print(line)
        lines[#lines + 1] = line
    end

    function env.fields()
    end

    env.td = {
        tick = function()
            return tick
        end,
        script = function(_, _, options, body)
            return { body = body or options, parallel = body and not options.alone }
        end,
    }

    local scripts, post, scale_after = setfenv(assert(loadstring(text, "=reference")), env)()
    local entities = {}
    for id = 1, 2 * #scripts do
        local script = scripts[(id - 1) % #scripts + 1]
        entities[id] = { go_on = start(script, { id = id, b = id }), script = script }
    end

    local function resume(entity, letter)
        running, entity.letter, entity.listens = entity, letter, false
        entity.parallel = entity.script.parallel and not letter and not entity.in_call
        entity.in_call, entity.passed = false, false
        entity.done = entity.go_on()
    end

    for _ = 1, ticks do
        tick, now = tick + 1, now + scale
        for _, entity in ipairs(entities) do
            if not entity.done and scale > 0 then
                resume(entity)
            end
        end
        post(tick, #entities, function(target, message, n)
            for id, entity in ipairs(entities) do
                if (target or id) == id and not entity.done and entity.listens == message then
                    resume(entity, { type = message, n = n })
                end
            end
        end)
        scale = scale_after(tick) or scale
    end
    return lines
end

return reference
