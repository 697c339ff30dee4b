-- Match-3 on a grid of records. A bot makes the first move that matches, and every gem is accounted for.
-- ticks: 25
local SIZE = 6
local Colour = td.enum("Colour", { "red", "green", "blue", "gold" })
local Gem = td.record("Gem", { colour = Colour, serial = td.i32() })

local G = td.state {
    board = td.grid_of(td.optional_of(Gem), SIZE, SIZE),
    dealt = 0,
    cleared = td.set_of(td.i32),
    moves = td.list_of { x = 0, y = 0, down = false },
}

-- The cells that lie in a line of three.
local function matches(board)
    local found = {}
    local function try(x, y, dx, dy)
        local last = board[y + 2 * dy] and board[y + 2 * dy][x + 2 * dx]
        if last and last.colour == board[y][x].colour and last.colour == board[y + dy][x + dx].colour then
            for i = 0, 2 do
                found[#found + 1] = { x = x + i * dx, y = y + i * dy }
            end
        end
    end
    for y, row in ipairs(board) do
        for x = 1, #row do
            try(x, y, 1, 0)
            try(x, y, 0, 1)
        end
    end
    return found
end

local function fall_and_refill(board)
    for x = 1, SIZE do
        local lowest = SIZE
        for y = SIZE, 1, -1 do
            if board[y][x] then
                board[y][x], board[lowest][x] = board[lowest][x], board[y][x]
                lowest = lowest - 1
            end
        end
        for y = lowest, 1, -1 do
            G.dealt = G.dealt + 1
            board[y][x] = { colour = Colour[math.random(#Colour)], serial = G.dealt }
        end
    end
end

local function settle(board)
    repeat
        fall_and_refill(board)
        local found = matches(board)
        for _, at in ipairs(found) do
            local gem = board[at.y][at.x]
            if gem then
                G.cleared[gem.serial] = true
                board[at.y][at.x] = nil
            end
        end
    until #found == 0
end

local function swap(board, move)
    local x, y = move.x, move.y
    local x2, y2 = move.down and x or x + 1, move.down and y + 1 or y
    board[y][x], board[y2][x2] = board[y2][x2], board[y][x]
end

-- Tries the moves on a plain copy, with the same functions.
local function first_move(board)
    local trial = td.copy(board)
    for cell = 0, 2 * (SIZE - 1) * (SIZE - 1) - 1 do
        local place = math.floor(cell / 2)
        local move = { x = place % (SIZE - 1) + 1, y = math.floor(place / (SIZE - 1)) + 1,
            down = cell % 2 == 1 }
        swap(trial, move)
        if #matches(trial) > 0 then
            return move
        end
        swap(trial, move)
    end
end

td.start(function()
    settle(G.board)
end)

td.system("play", function()
    local move, cleared = first_move(G.board), #G.cleared
    if move then
        table.insert(G.moves, move)
        swap(G.board, G.moves[#G.moves])
        settle(G.board)
        assert(#G.cleared >= cleared + 3)
    end
end)

td.system("check", function()
    local seen = {}
    for _, row in ipairs(G.board) do
        for _, gem in ipairs(row) do
            assert(not seen[gem.serial] and not G.cleared[gem.serial], "a gem is in two places")
            seen[gem.serial] = true
        end
    end
    assert(G.dealt == #G.cleared + SIZE * SIZE and #matches(G.board) == 0)
    assert(td.tick() < 25 or #G.moves >= 5, "the bot has hardly played")
end)
