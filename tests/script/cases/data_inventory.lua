-- An inventory with stacks, equipment, crafting and quest flags. A script plays it and checks each step.
local Health = td.component("Health", { hp = td.i32(4, { min = 0, max = 10 }) })

local Item = td.defs("Item", {
    herb = { stack = 5, price = 1 },
    potion = { stack = 2, price = 8, use = function(user)
        local health = td.get(user, Health)
        health.hp = math.min(health.hp + 5, 10)
    end },
    sword = { stack = 1, price = 30, slot = "hand", name = "Rusty sword" },
    torch = { stack = 1, price = 2, slot = "hand" },
})
local RECIPES = { [Item.potion] = { [Item.herb] = 3 } }
local CAPACITY = 4

local Bag = td.component("Bag", {
    stacks = td.list_of { item = td.ref(Item), count = td.i32(1, { min = 0 }) },
    worn = td.map_of("", td.ref(Item)),
    known = td.set_of(td.ref(Item)),
})
local G = td.state { hero = td.entity(), quests = td.any() }

local function count(bag, item)
    local total = 0
    for _, stack in ipairs(bag.stacks) do
        total = total + (stack.item == item and stack.count or 0)
    end
    return total
end

-- Returns how many did not fit.
local function give(bag, item, amount)
    bag.known[item] = true
    for _, stack in ipairs(bag.stacks) do
        if stack.item == item then
            local moved = math.min(amount, item.stack - stack.count)
            stack.count, amount = stack.count + moved, amount - moved
        end
    end
    while amount > 0 and #bag.stacks < CAPACITY do
        local moved = math.min(amount, item.stack)
        table.insert(bag.stacks, { item = item, count = moved })
        amount = amount - moved
    end
    return amount
end

local function take(bag, item, amount)
    for i = #bag.stacks, 1, -1 do
        local stack = bag.stacks[i]
        if stack.item == item then
            local moved = math.min(amount, stack.count)
            stack.count, amount = stack.count - moved, amount - moved
            if stack.count == 0 then
                table.remove(bag.stacks, i)
            end
        end
    end
end

local function craft(bag, item)
    for part, amount in pairs(RECIPES[item]) do
        if count(bag, part) < amount then
            return false
        end
    end
    for part, amount in pairs(RECIPES[item]) do
        take(bag, part, amount)
    end
    return give(bag, item, 1) == 0
end

local function wear(bag, item)
    local before = bag.worn[item.slot]
    take(bag, item, 1)
    bag.worn[item.slot] = item
    if before then
        give(bag, before, 1)
    end
end

local function contents(bag)
    local words = {}
    for i, stack in ipairs(bag.stacks) do
        words[i] = stack.count .. " " .. stack.item.name
    end
    return table.concat(words, ", ")
end

local STORY = {
    function(bag)
        assert(give(bag, Item.herb, 7) == 0 and give(bag, Item.torch, 1) == 0
            and give(bag, Item.sword, 2) == 1)
        assert(contents(bag) == "5 herb, 2 herb, 1 torch, 1 Rusty sword")
        G.quests.healer = { wants = Item.potion, done = false, log = {} }
    end,
    function(bag)
        assert(craft(bag, Item.potion) and craft(bag, Item.potion) and not craft(bag, Item.potion))
        assert(contents(bag) == "1 herb, 1 torch, 1 Rusty sword, 2 potion")
        table.insert(G.quests.healer.log, "brewed")
    end,
    function(bag)
        table.sort(bag.stacks, function(a, b) return a.item.price > b.item.price end)
        assert(contents(bag) == "1 Rusty sword, 2 potion, 1 torch, 1 herb")
        bag.stacks[1], bag.stacks[4] = bag.stacks[4], bag.stacks[1]
        assert(contents(bag) == "1 herb, 2 potion, 1 torch, 1 Rusty sword")
    end,
    function(bag)
        wear(bag, Item.torch)
        wear(bag, Item.sword)
        assert(bag.worn.hand == Item.sword and contents(bag) == "1 herb, 2 potion, 1 torch")
    end,
    function(bag)
        bag.stacks[2].item.use(G.hero)
        take(bag, Item.potion, 1)
        assert(td.get(G.hero, Health).hp == 9)
    end,
    function(bag)
        local quest = G.quests.healer
        take(bag, quest.wants, 1)
        quest.done = true
        quest.log[#quest.log + 1] = "delivered"
    end,
    function(bag)
        assert(G.quests.healer.done and table.concat(G.quests.healer.log, " ") == "brewed delivered")
        assert(contents(bag) == "1 herb, 1 torch" and tostring(bag.known) == "[herb, torch, sword, potion]")
    end,
}

td.start(function()
    G.hero = td.spawn({ Health = {}, Bag = {} })
end)

td.system("story", function()
    local chapter = STORY[td.tick()]
    if chapter then
        chapter(td.get(G.hero, Bag))
    end
    assert(td.tick() < 10 or G.quests.healer.done, "the story was not played")
end)
