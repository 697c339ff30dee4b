-- How Pong looks. Nothing here can change a game, so it keeps what it likes in plain variables.
local pong = require "sim"
local now, shake, colour, last = 0, 0, "white", { time = -1 }

local function say(text, x, y, size, ink)
    td.text(text, x, y, { space = "world", align = "centre", bold = true, size = size, colour = ink })
end

td.on(pong.Bounce, function(bounce)
    shake, last = 0.04, { at = bounce.at, paddle = bounce.paddle, time = now }
    if bounce.paddle then shake, colour = 0.1, td.get(bounce.paddle, td.Shape).colour end
end)
td.on_removed(pong.Ball, function() shake, colour = 0.35, "white" end)

td.background(function(dt)
    now, shake = now + dt, shake * 0.001 ^ dt
    local flash = math.max(0, 1 - 3 * (now - last.time))
    td.set_camera(td.vec2_from_angle(math.random() * 2 * math.pi) * shake)
    td.clear("#0a0c1e")
    for y = -4.2, 4.2, 8.4 do td.line(td.vec2(-7.6, y), td.vec2(7.6, y), 0.08, "#3c4488") end
    if flash > 0 then td.ring(last.at, 1.2 - flash, 0.1 * flash, td.colour(colour, flash)) end
    for e, paddle, shape in td.query(pong.Paddle, td.Shape) do
        td.look(e).tint = td.colour("white", last.paddle == e and flash or 0)
        td.glow(td.pose(e), 5, td.colour(shape.colour, 0.14))
        say(paddle.score, 2 * paddle.side, 4, 2.4, td.colour(shape.colour, 0.7))
        local keys = paddle.player == 1 and "W S" or paddle.computer and "↑ ↓ to join" or "↑ ↓"
        say(keys, 4 * paddle.side, -3.5, 0.4, "#6068a8")
    end
    for e in td.query(pong.Ball) do
        local trail = td.view_state(e) -- it goes when the ball does
        table.insert(trail, 1, { at = td.pose(e), ends = now + 0.3 })
        while trail[#trail].ends < now do table.remove(trail) end
        for i = 2, #trail do td.line(trail[i - 1].at, trail[i].at, trail[i].ends - now, colour) end
    end
    if pong.Game.playing then
        for y = -3.5, 3.5 do td.line(td.vec2(0, y - 0.2), td.vec2(0, y + 0.2), 0.06, "#3c448880") end
    else
        say(({ [0] = "PONG", "BLUE WINS", "PINK WINS" })[pong.Game.winner], 0, 1.2, 2, "white")
        say("Space to play", 0, -0.8, 0.6, "#aab0e8")
    end
end)
