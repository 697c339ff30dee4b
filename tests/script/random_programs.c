// A grammar, in which `$` and a letter stands for one of that letter's forms.
#include "script/random_programs.h"

#include "base/core/bits.h"

#include <string.h>

// clang-format off
static const char *const CONSTANTS[] = {
    "0", "1", "2", "3", "7", "10", "(-1)", "(-2)", "(-0)", "0.5", "(-0.5)", "0.1", "1.5", "(-2.5)", "(1 / 3)",
    "255", "1e-3", "1e15", "1e308", "5e-324", "2147483647", "2147483648", "(-2147483648)", "4294967296.5",
    "9007199254740991", "6755399441055745", "math.pi", "math.huge", "(0 / 0)", "0.49999999999999994", NULL,
};

static const char *const VARIABLES[] = {"a", "b", "c", "d", NULL};
static const char *const WORDS[] = {"s", "u", NULL};
static const char *const TABLES[] = {"list", "list", "map", "alias", NULL};

static const char *const NUMBER_LEAVES[] = {"$v", "$v", "$v", "$c", "$c", "i", "i", "j", "(i - 40)", "x", NULL};

static const char *const NUMBERS[] = {
    "($n + $n)", "($n - $n)", "($n * $n)", "($n / $n)", "($n % $n)", "($n ^ $n)", "(- $n)", "($n * $n + $n)",
    "($n - $n * $n)", "($n + 3)", "($n * 0)", "($n - 0)", "($n * -1)", "(1 / $n)", "($n / 4)", "($n % 3)",
    "($n % 1)", "($n ^ 2)", "($n ^ 0.5)", "(2 ^ $n)", "($b and $n or $n)",
    "math.floor($n)", "math.ceil($n)", "math.abs($n)", "math.sqrt($n)", "math.min($n, $n)", "math.max($n, $n)",
    "math.max($n, $n, $n)", "math.fmod($n, $n)", "(math.modf($n))", "(select(2, math.modf($n)))",
    "(math.frexp($n))", "math.ldexp($n, $i)", "math.sin($n)", "math.cos($n)", "math.tan($n)", "math.asin($n)",
    "math.acos($n)", "math.atan($n)", "math.atan2($n, $n)", "math.exp($n)", "math.log($n)", "math.log($n, $n)",
    "math.log10($n)", "math.pow($n, $n)", "math.sinh($n)", "math.cosh($n)", "math.tanh($n)", "math.deg($n)",
    "math.rad($n)", "math.random()", "math.random(-5, i)",
    "bit.tobit($n)", "bit.band($n, $n)", "bit.bor($n, $n)", "bit.bxor($n, $n, $n)", "bit.bnot($n)",
    "bit.lshift($n, $n)", "bit.rshift($n, $n)", "bit.arshift($n, $n)", "bit.rol($n, $n)", "bit.bswap($n)",
    "(#$t)", "(#$s)", "($t[$k] or $n)", "(list[$n] or 4)", "(CONSTANT[$k] or 6)", "table.maxn($t)",
    "(tonumber($s) or 5)", "(tonumber($s, 16) or 5)", "(($s):byte($i) or 0)", "(($s):find($p) or 0)",
    "(select(i % 3 + 1, $n, $n, $n))", "sum($n, $n, $n)", "blend($n, $n)", "(unpack(list, tame($n) % 4, 4) or 2)",
    "(Box.new($n) + Box.new($n)):twice()", "(td.vec2(tame($n), tame($n)) * 0.1):length()", "('2' * $n)", NULL,
};

// Any number but NaN, which is refused where a whole number or a key is wanted.
static const char *const INDICES[] = {"real($n)", "real($n)", "(i % 7)", "real(j - 2)", "2", "(i % 9 / 2 - 2)", NULL};

static const char *const KEYS[] = {"$i", "$i", "(i % 5 + 1)", "(i % 11)", "1", "'a'", "($s):sub(1, 1)", "$b", NULL};

static const char *const STRING_LEAVES[] = {"$w", "$w", "'ab'", "''", "'10'", "' 0x1F '", "'a\\0\\200Z'", NULL};

static const char *const STRINGS[] = {
    "($s .. $s)", "($s .. $n)", "($n .. '')", "tostring($n)", "tostring($b)", "($s):sub($i)", "($s):sub($i, $i)",
    "($s):upper()", "($s):lower()", "($s):reverse()", "($s):rep(tame($n) % 3)", "string.char(tame($n) % 255)",
    "('%g|%.2f'):format($n, $n)", "('%a'):format($n)", "('%.17g'):format($n)", "('%5s%q'):format($n, $s)",
    "('%d %x'):format(tame($n), tame($n))", "tostring((select(2, pcall(string.format, '%d', $n))))",
    "bit.tohex($n)", "(($s):match($p) or 'none')", "(($s):gsub($p, '<%0>'))", "(($s):gsub('%d', CONSTANT))",
    "table.concat({$n, $s}, $n)", "type($t[$k])", "tostring({})", "tostring((next(map)))", NULL,
};

static const char *const PATTERNS[] = {"'%d+'", "'^%a*'", "'[%.e]'", "'.-%d'", "'-'", "'%f[%w].'", "'b?$'", NULL};

static const char *const CONDITIONS[] = {
    "($n < $n)", "($n <= $n)", "($n == $n)", "($n ~= $n)", "(not ($n > $n))", "($n >= $n)", "($s < $s)",
    "($s == $s)", "(i % 3 == 0)", "(i > 58)", "(next(map) == nil)", NULL,
};

static const char *const SIMPLE_STATEMENTS[] = {
    "$v = $n", "$v = $n", "$v = $n", "$v, $v = $n, $n", "note(notes, $n)", "note(notes, $n)", "note(notes, $n)",
    "$w = ($s):sub(1, 30)", "note(notes, $s)", "$t[$k] = $n", "$t[$k] = nil", "list[#list + 1] = $n",
    "table.insert(list, $n)", "table.insert(list, i % 4 + 1, $n)", "note(notes, table.remove(list))",
    "note(notes, table.remove(list, $i))", "rawset(map, $k, $n)", "list = {$n, nil, $n, $n}",
    "map = {a = $n, [$k] = $n, $n}", "table.move(list, 1, 3, i % 3 + 1)", "alias = $t",
    "alias[#alias + 1] = #list", "$t.a = $t.b", "$t.b = $n", NULL,
};

static const char *const STATEMENTS[] = {
    "$S", "$S", "$S", "$S", "$S", "$S", "$S", "$S", "$S", "$S", "$S", "$S",
    "if $b then $B end", "if $b then $B else $B end", "if $b then $B elseif $b then $B end",
    "for j = 1, 3 do $B end", "for j = i % 4, 0, -1 do $B end",
    "do local turns = 0 for j = $i, $i, step($n) do $B turns = turns + 1 if turns > 3 then break end end end",
    "do local j = 0 while j < 3 and $b do j = j + 1 $B end end",
    "do local j = 0 repeat j = j + 1.5 $B until j > 3 or $b end",
    "for j = 1, 2 do if $b then goto skip end $B ::skip:: end",
    "for key, j in pairs($t) do note(notes, key) note(notes, j) end",
    "for key, j in next, map do map[key] = $b and $n or nil end",
    "for key, j in ipairs(list) do $v = $n + key end",
    "for key, j in pairs(CONSTANT) do $v = $v / 2 + j end",
    "for word in ($s):gmatch($p) do note(notes, word) end",
    "do local t = {$n, $n, $n, $n, $n, $n, $n, $n} table.sort(t, $o) note(notes, table.concat(t, ' ')) end",
    "do local function inner(j) $v = $n return $n end note(notes, inner($n)) end",
    "do local t = $L t[$k] = $n t[$k] = $t.a $v = (t[$k] or #t) + (t[1] or 2) + (t[5] or t.a or 3) end",
    "do local t = $L t.a, t.b = t[2], $n if $b then t[3] = t.b alias = t end note(notes, t[$k]) end",
    "do local t = $L for j = 1, i % 6 do t[j] = (t[j + 1] or $n) + #t end note(notes, t[2]) end",
    "do local box = Box.new($n) if $b then box.value = $n setmetatable(box, nil) end $v = box.value end",
    "note(notes, (select(2, pcall(risky, $n))))",
    "for j in coroutine.wrap(count_to_two) do $B end", NULL,
};

static const char *const LITERALS[] = {
    "{}", "{1, 2, 3}", "{$n, $n}", "{[1] = 4, [2] = 5, [5] = 6}", "{a = 1, [0] = 2, 7}", "{a = $n}",
    "{unpack(list, 1, 3)}", "table.pack($n, $n)", NULL,
};

static const char *const ORDERS[] = {"nil", "by_size", "never_settles", NULL};
static const char *const BLOCKS[] = {"$T;", "$T; $T;", NULL};
// clang-format on

static const char PRELUDE[] =
    "local Result = td.component('Result', {seed = 0, input = 0, digest = 0})\n"
    "local CONSTANT = {3, 1.5, -8, [0] = 2, [2.5] = 1, a = 0.1, ['1'] = 9, [true] = 4}\n"
    "local Box = {}\n"
    "Box.__index = Box\n"
    "function Box.new(value) return setmetatable({value = value}, Box) end\n"
    "function Box.__add(a, b) return Box.new(a.value + b.value * 0.3) end\n"
    "function Box:twice() return self.value * 2 end\n"
    "local function real(x) return x == x and x or 1 end\n"
    "local function tame(x) return math.abs(x) < 1e18 and x or 0.75 end\n"
    "local function step(x) return x == x and x ~= 0 and x or 0.25 end\n"
    "local function blend(a, b) return a + (b - a) * 0.3 end\n"
    "local function sum(...) return select('#', ...) + select(-1, ...) + (...) end\n"
    "local function turns(x) for j = x, 2 do return j end for j = 1, x do return j end end\n"
    "local function risky(x) return x > 2 and error('over ' .. x) or x < -2 and #x or turns(x) end\n"
    "local function by_size(a, b) return math.floor(a / 8) < math.floor(b / 8) end\n"
    "local function never_settles(a, b) return a ~= b end\n"
    "local function count_to_two() coroutine.yield(1) coroutine.yield(2) end\n"
    "local function note(notes, value)\n"
    "    notes.count = notes.count + 1\n"
    "    notes[notes.count] = value\n"
    "end\n"
    "local function fold(digest, notes)\n"
    "    for i = 1, notes.count do\n"
    "        local value = notes[i]\n"
    "        if type(value) == 'number' and value - value == 0 then\n"
    "            local mantissa, exponent = math.frexp(value)\n"
    "            digest = (digest * 31 + mantissa * 2 ^ 53 % 67108859 + exponent) % 2147483647\n"
    "        else\n"
    "            value = tostring(value)\n"
    "            for k = 1, #value do digest = (digest * 33 + value:byte(k)) % 2147483647 end\n"
    "        end\n"
    "    end\n"
    "    return digest\n"
    "end\n"
    "local programs = {}\n";

// It turns often enough to be compiled in its first call, and in later ones to have side traces.
static const char PROGRAM[] = "function(x, notes)\n"
                              "    local a, b, c, d, j, s, u = x, $c, 3, -0.5, 1, 'a1', '2.5'\n"
                              "    local list, map = {1, 2.5, 3}, {a = 1}\n"
                              "    local alias = select(x > 0 and 1 or 2, list, map)\n"
                              "    for i = 1, 70 do\n"
                              "        $T;\n        $T;\n        $T;\n        $T;\n        $T;\n"
                              "        note(notes, a) note(notes, b) note(notes, c) note(notes, d)\n"
                              "        a, b, c, d = tame(a), tame(b) + 1, tame(c), tame(d) * 0.75\n"
                              "        if i % 16 == 0 then\n"
                              "            note(notes, s .. u .. #list .. #map .. #alias)\n"
                              "            list, map = {a, b}, {c = c}\n"
                              "        end\n"
                              "    end\n"
                              "end\n";

static const char RULES[] = "td.start(function()\n"
                            "    for _, input in ipairs {2, -0.3} do\n"
                            "        for seed in pairs(programs) do\n"
                            "            td.spawn {Result = {seed = seed, input = input}}\n"
                            "        end\n"
                            "    end\n"
                            "end)\n"
                            "td.system('run', {each = {td.write(Result)}}, function(_, result)\n"
                            "    local notes = {count = 0}\n"
                            "    programs[result.seed](result.input, notes)\n"
                            "    result.digest = fold(result.digest, notes)\n"
                            "    result.input = result.input * 7 + result.digest % 3\n"
                            "    print(result.seed, result.digest)\n"
                            "end)\n";

typedef struct Symbol {
    char letter;
    const char *const *forms;
    const char *const *leaves; // what it becomes when there is no depth left; null if it takes none
} Symbol;

static const Symbol SYMBOLS[] = {
    {'n', NUMBERS, NUMBER_LEAVES},
    {'s', STRINGS, STRING_LEAVES},
    {'T', STATEMENTS, SIMPLE_STATEMENTS},
    {'S', SIMPLE_STATEMENTS},
    {'B', BLOCKS},
    {'L', LITERALS},
    {'b', CONDITIONS},
    {'c', CONSTANTS},
    {'i', INDICES},
    {'k', KEYS},
    {'o', ORDERS},
    {'p', PATTERNS},
    {'t', TABLES},
    {'v', VARIABLES},
    {'w', WORDS},
};

static uint32_t draw_below(uint64_t *counter, uint32_t count) {
    return (uint32_t)(tdi_mix64(++*counter) >> 32) % count;
}

static const char *pick(uint64_t *counter, const char *const *forms) {
    uint32_t count = 1;
    while (forms[count])
        count++;
    return forms[draw_below(counter, count)];
}

static void expand(tdi_TextBuilder *out, uint64_t *counter, const char *form, int blocks_left,
                   int depth_left) {
    for (; *form; form++) {
        if (form[0] != '$' || form[1] == '\'') {
            tdi_text_append_char(out, *form);
            continue;
        }
        const Symbol *symbol = SYMBOLS;
        for (form++; symbol->letter != *form;)
            symbol++;
        bool is_statement = symbol->letter == 'T', is_value = symbol->leaves && !is_statement;
        bool ends =
            is_statement ? blocks_left == 0 : is_value && (depth_left == 0 || !draw_below(counter, 4));
        const char *chosen = pick(counter, ends && symbol->leaves ? symbol->leaves : symbol->forms);
        expand(out, counter, chosen, blocks_left - is_statement, depth_left - (is_value && !ends));
    }
}

void write_random_game(tdi_TextBuilder *out, uint32_t first_seed, int count) {
    tdi_text_append(out, PRELUDE);
    for (uint32_t seed = first_seed; seed - first_seed < (uint32_t)count; seed++) {
        uint64_t counter = (uint64_t)seed << 32;
        tdi_text_printf(out, "programs[%u] = ", (unsigned)seed);
        expand(out, &counter, PROGRAM, 2, 1 + (int)(seed % 3));
    }
    tdi_text_append(out, RULES);
}

static void write_sweep(tdi_TextBuilder *out, uint64_t seed, const char *form) {
    tdi_text_printf(out,
                    "programs[%d] = function(x, notes)\n"
                    "    local s, u, list, map, alias = 'a1', '2.5', {1, 2.5, 3}, {a = 1}, {}\n"
                    "    for i, a in ipairs(x > 0 and AWKWARD or {}) do for j, b in ipairs(AWKWARD) do\n"
                    "        local c, d = b, a note(notes, ",
                    (int)seed);
    for (int operand = 0; *form; form++) {
        char part[3] = {*form};
        if (*form == '$')
            part[1] = *++form;
        expand(out, &seed, strcmp(part, "$n") == 0 ? VARIABLES[operand++ % 4] : part, 0, 0);
    }
    tdi_text_append(out, ")\n    end end\nend\n");
}

void write_sweep_game(tdi_TextBuilder *out) {
    tdi_text_append(out, PRELUDE);
    tdi_text_append(out, "local AWKWARD = {");
    for (const char *const *constant = CONSTANTS; *constant; constant++)
        tdi_text_printf(out, "%s, ", *constant);
    tdi_text_append(out, "}\n");
    uint64_t seed = 0;
    for (const char *const *form = NUMBERS; *form; form++)
        write_sweep(out, seed++, *form);
    write_sweep(out, seed++, "($n .. '') .. tostring($n)");
    write_sweep(out, seed++, "('%a %d'):format($n, tame($n)) .. ('hello'):sub(real($n), real($n))");
    write_sweep(out, seed, "(select(2, pcall(risky, $n + $n)))");
    tdi_text_append(out, RULES);
}
