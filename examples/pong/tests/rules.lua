local pong = require "sim"
local FACE = 6.75

local function paddle_of(player)
    for e, paddle in td.query(pong.Paddle) do
        if paddle.player == player then return e end
    end
end

local function score()
    return { td.get(paddle_of(1), pong.Paddle).score, td.get(paddle_of(2), pong.Paddle).score }
end

local function y_of(e)
    return td.get(e, td.Transform).position.y
end

local function throw(position, velocity)
    return td.spawn { Transform = { position = position }, Ball = { velocity = velocity } }
end

local function bounce_off_the_left(t, y, speed)
    local ball = throw(td.vec2(-5, y), td.vec2(-speed, 0))
    t.step_until(function() return td.get(ball, pong.Ball).velocity.x > 0 end, 1)
    return td.get(ball, pong.Ball)
end

td.test("nothing is served until a player asks", function(t)
    t.step_seconds(2)
    t.equal(td.query_count(pong.Ball), 0)
    t.press("serve")
    t.step(2)
    t.equal(td.query_count(pong.Ball), 1)
    t.press("serve")
    t.step(2)
    t.equal(td.query_count(pong.Ball), 1)
end)

td.test("a paddle moves 10 metres a second, and stays in the court", function(t)
    t.hold("paddle", 1)
    t.step(6)
    t.near(y_of(paddle_of(1)), 1)
    t.step_seconds(1)
    t.near(y_of(paddle_of(1)), 3.3)
end)

td.test("the second player takes over from the computer", function(t)
    t.step()
    t.equal(td.get(paddle_of(2), pong.Paddle).computer, true)
    t.player(2).hold("paddle", -1)
    t.step(6)
    t.player(2).release("paddle")
    t.step_seconds(1)
    t.near(y_of(paddle_of(2)), -1)
end)

td.test("each return is faster, and the paddle's edge sends it wide", function(t)
    local velocity = bounce_off_the_left(t, 0.5, 8).velocity
    t.near(velocity:length(), 8.7)
    t.near(velocity.y / velocity.x, 0.5)
    t.equal(t.events(pong.Bounce)[1].paddle, paddle_of(1))
end)

td.test("a moving paddle spins the ball its way", function(t)
    t.hold("paddle", 0.2)
    local ball = bounce_off_the_left(t, 0, 12)
    local climb = ball.velocity.y
    t.step(30)
    for _, later in td.query(pong.Ball) do
        t.near(later.velocity.y - climb, 0.5) -- half the paddle's 2 m/s, in each second
    end
end)

td.test("no ball is fast enough to pass through a paddle or a wall", function(t)
    for _, speed in ipairs { 20, 100, 1000, 1e6 } do
        local ball = throw(td.vec2(-6.5, 0.9), td.vec2(-speed, 0))
        t.step()
        t.near(td.get(ball, td.Transform).position, td.vec2(-FACE, 0.9))
        td.despawn(ball)
        ball = throw(td.vec2(0, 3.9), td.vec2(0, speed))
        t.step()
        t.near(y_of(ball), 4)
        td.despawn(ball)
    end
end)

td.test("a miss scores, and the loser receives the next serve", function(t)
    pong.Game.playing = true
    throw(td.vec2(-6, 3), td.vec2(-10, 0))
    t.step_until(function() return td.query_count(pong.Ball) == 0 end)
    t.equal(score(), { 0, 1 })
    t.near(t.step_until(function() return td.query_count(pong.Ball) == 1 end), 60, 1)
    for _, ball in td.query(pong.Ball) do
        t.equal(ball.velocity.x, -8)
    end
end)

td.test("the computer beats a player who hides, and then a new game can begin", function(t)
    t.press("serve")
    t.hold("paddle", 1)
    t.step_until(function() return pong.Game.winner ~= 0 end, 120)
    t.equal(pong.Game.winner, 2)
    t.equal(score()[2], 5)
    t.step_seconds(2)
    t.equal(td.query_count(pong.Ball), 0)
    t.press("serve")
    t.step(2)
    t.equal({ score(), td.query_count(pong.Ball) }, { { 0, 0 }, 1 })
end)

td.test("a player who keeps up with the ball beats the computer, after real rallies", function(t)
    t.press("serve")
    t.step_until(function()
        for ball in td.query(pong.Ball) do
            t.hold("paddle", td.clamp(4 * (y_of(ball) - y_of(paddle_of(1)) + 0.4), -1, 1))
        end
        return pong.Game.winner ~= 0
    end, 300)
    t.equal(pong.Game.winner, 1)
    local returns = 0
    for _, bounce in ipairs(t.events(pong.Bounce)) do
        returns = returns + (bounce.paddle == paddle_of(2) and 1 or 0)
    end
    assert(returns >= 5, "the computer returned only " .. returns)
end)
