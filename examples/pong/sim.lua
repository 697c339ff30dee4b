-- The rules of Pong. The court is 16 by 9 metres, with <0, 0> in the middle and y up.
local WALL, FACE, REACH, WINNING = 4, 6.75, 1, 5 -- the first three are for the centre of the ball
local Game = td.singleton("Game", { playing = false, winner = 0 })
local Paddle = td.component("Paddle", { player = 1, side = -1, speed = 0, score = 0, computer = false })
local Ball = td.component("Ball", { velocity = td.vec2(), spin = 0 })
local Serve, Missed = td.message("Serve", { side = -1 }), td.message("Missed", { side = -1 })
local Bounce = td.event("Bounce", { at = td.vec2(), paddle = td.entity() })

td.start(function()
    for player, side in ipairs { -1, 1 } do
        td.spawn { Paddle = { player = player, side = side, computer = player == 2 },
            Transform = { position = td.vec2(7 * side, 0) }, Shape = { kind = "box", size = td.vec2(0.3, 1.7),
                corner = 0.15, glow = 0.5, colour = player == 1 and "deepskyblue" or "hotpink" } }
    end
end)

local function think(paddle, y) -- it is slower than you, and sees where the ball is, not where it will be
    for _, ball, at in td.query(Ball, td.Transform) do
        if ball.velocity.x * paddle.side > 0 then return td.clamp(at.position.y - y, -0.6, 0.6) end
    end
    return -y / 5
end

td.system("steer", { each = { td.write(Paddle), td.write(td.Transform) }, reads = { Ball, td.Transform } },
function(e, paddle, transform)
    local push, y = td.player(paddle.player).paddle, transform.position.y
    paddle.computer = paddle.computer and push == 0 -- touch its keys, and the paddle is yours
    paddle.speed = 10 * (paddle.computer and think(paddle, y) or push)
    transform.position.y = td.clamp(y + paddle.speed * td.dt, -3.3, 3.3)
end)

td.system("fly", { each = { td.write(Ball), td.write(td.Transform) }, reads = { Paddle, td.Transform },
    sends = { Missed } },
function(e, ball, transform)
    local from, velocity = transform.position, ball.velocity + td.vec2(0, ball.spin * td.dt)
    local to = from + velocity * td.dt
    if math.abs(to.y) > WALL then
        to, velocity, ball.spin = td.vec2(to.x, td.sign(to.y) * WALL), td.vec2(velocity.x, -velocity.y), 0
        td.emit(Bounce, { at = to })
    end
    for other, paddle, at in td.query(Paddle, td.Transform) do
        local share = (paddle.side * FACE - from.x) / (to.x - from.x) -- test the whole path, not its end
        local meet = from:lerp(to, share)
        local off = (meet.y - at.position.y) / REACH
        if velocity.x * paddle.side > 0 and share >= 0 and share <= 1 and math.abs(off) <= 1 then
            velocity = td.vec2(-paddle.side, off):normalized() * math.min(velocity:length() + 0.7, 24)
            to, ball.spin = meet, paddle.speed / 2
            td.emit(Bounce, { at = meet, paddle = other })
        end
    end
    transform.position, ball.velocity = to, velocity
    if math.abs(to.x) > 8 then td.send(Missed, { side = td.sign(to.x) }); td.despawn(e) end
end)

td.system("begin", function()
    if Game.playing or not td.input.pressed.serve then return end
    for _, paddle in td.query(td.write(Paddle)) do paddle.score = 0 end
    Game.playing = true
    td.send(Serve)
end)

td.on(Serve, function(serve)
    td.spawn { Transform = {}, Shape = { radius = 0.16, glow = 0.4 },
        Ball = { velocity = td.vec2(8 * serve.side, math.random(-3, 3)) } }
end)

td.on(Missed, function(missed)
    for _, paddle in td.query(td.write(Paddle)) do
        if paddle.side ~= missed.side then paddle.score = paddle.score + 1 end
        if paddle.score == WINNING then Game.playing, Game.winner = false, paddle.player end
    end
    if Game.playing then td.after(1, Serve, { side = missed.side }) end
end)

return { Game = Game, Paddle = Paddle, Ball = Ball, Bounce = Bounce }
