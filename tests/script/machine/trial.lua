-- Makes a game of random scripts for machine_random_test.c, and compares what it printed with the reference.
local folder, compile = ...
local generate, reference = dofile(folder .. "/generate.lua"), dofile(folder .. "/reference.lua")

local CALLEES, SCRIPTS = 3, 12

local HEAD = [[
local Ping, Pong = td.message("Ping", { n = 0 }), td.message("Pong", { n = 0 })
local Game = td.singleton("Game", { cast = td.list_of(td.entity()) })
local function fields() return { id = 0, a = 1, b = 2, turns = 0, list = td.list_of(0, { 7, 8 }) } end
]]

local TAIL = [[
td.start(function()
    for id = 1, 2 * #SCRIPTS do
        Game.cast[id] = td.spawn({})
        td.add(Game.cast[id], SCRIPTS[(id - 1) % #SCRIPTS + 1], { id = id, b = id })
    end
end)
td.system("post", { stage = "pre_update", real_clock = true }, function()
    post(td.tick(), #Game.cast, function(id, message, n)
        if id then td.send(Game.cast[id], message, { n = n }) else td.send(message, { n = n }) end
    end)
    if scale_after(td.tick()) then td.clock_set_scale(scale_after(td.tick())) end
end)
]]

local trial = { refused = 0 }

local function lines_of_marks(text)
    local lines, line = {}, 0
    for row in (text .. "\n"):gmatch("(.-)\n") do
        line = line + 1
        for mark in row:gmatch("note%(s, (%d+)") do
            lines[#lines + 1] = mark .. "@" .. line
        end
    end
    return table.concat(lines, " ") .. " of " .. line
end

-- Careful scripts must all compile. Careless ones that do must not have lost a value, which the trace shows.
local function compiling_script(name, callees, options, careless)
    while true do
        local game, twin = generate.script(name, callees, options, careless)
        local compiled, message = compile(game)
        if compiled then
            assert(lines_of_marks(compiled) == lines_of_marks(game), "lines have moved in\n" .. compiled)
            return game, twin
        end
        assert(careless and message:find("locals are lost"), message .. "\n" .. game)
        trial.refused = trial.refused + 1
    end
end

---@return string sim
function trial.make(seed, ticks)
    generate.seed(seed)
    local game, twin, callees, names = { HEAD, reference.PRELUDE }, { reference.PRELUDE }, {}, {}
    for i = 1, CALLEES + SCRIPTS do
        local name, options = "S" .. i, i > CALLEES and i % 3 == 0 and "{ reads = { Game } }," or ""
        game[#game + 1], twin[#twin + 1] = compiling_script(name, callees, options, i % 2 == 0)
        table.insert(i <= CALLEES and callees or names, name)
    end
    local list = "{ " .. table.concat(names, ", ") .. " }"
    trial.sim = table.concat(game) .. "local SCRIPTS = " .. list .. "\n" .. TAIL
    trial.expected = reference.play(table.concat(twin) .. "return " .. list .. ", post, scale_after", ticks)
    return trial.sim
end

-- Systems take turns in an order of their own, so each entity's lines are compared by themselves.
local function by_entity(lines)
    local traces = {}
    for id = 1, 2 * SCRIPTS do
        traces[id] = {}
    end
    for _, line in ipairs(lines) do
        table.insert(traces[tonumber(line:match("%d+"))], line)
    end
    return traces
end

---@return integer lines compared
function trial.check(printed)
    local lines = {}
    for line in printed:gmatch("[^\n]+") do
        lines[#lines + 1] = line
    end
    local got = by_entity(lines)
    for id, expected in ipairs(by_entity(trial.expected)) do
        for i = 1, math.max(#expected, #got[id]) do
            if expected[i] ~= got[id][i] then
                io.stderr:write(trial.sim)
                error(("expected '%s', but the game printed '%s'"):format(expected[i], got[id][i]))
            end
        end
    end
    return #lines
end

return trial
