// A game with one planted fault, which the environment variable FAULT names, so that it is compiled once.
//
// It has the entities #0.1 to #3.1, each with a Cell. Most faults strike #2.1 from tick 5 on, in the system
// "culprit". Before that one comes "tick", and after it "spread", which copies any difference everywhere.
#include <tandem/tandem.h>

#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#define CELLS 4
#define VICTIM 2
#define STRIKE 5

typedef struct Cell {
    int64_t age, value;
} Cell;

typedef struct Pair {
    int64_t first, second;
} Pair;

typedef struct Board {
    td_Entity cells[CELLS];
    int64_t total;
    td_Map seen; // from i64 to i64
    td_List trail;
} Board;

static td_Type CELL, PAIR, NOTE, FLASH, BOARD, SUM;
static const char *fault;

static bool is(const char *name) {
    return strcmp(fault, name) == 0;
}

static int64_t cycles(void) {
#if defined(__x86_64__)
    return (int64_t)__builtin_ia32_rdtsc();
#else
    int64_t count;
    __asm__ volatile("mrs %0, cntvct_el0" : "=r"(count));
    return count;
#endif
}

static int64_t next(td_Random *random) {
    return td_random_int(random, 1, 1000000);
}

static __attribute__((noinline)) int64_t join(int64_t high, int64_t low) {
    return high * 10000000 + low;
}

static td_Entity victim(const td_World *world) {
    return ((const Board *)td_singleton_get(world, BOARD))->cells[VICTIM];
}

static void tick(td_World *world, const td_Batch *batch) {
    (void)world;
    Cell *cells = td_column_mut(batch, CELL);
    for (int i = 0; i < batch->count; i++)
        cells[i].age++;
}

static int64_t unwritten(const volatile int64_t *block) {
    return block[3];
}

// What the culprit gives the victim's Cell.value.
static int64_t planted_value(td_World *world) {
    static int64_t counter, remembered;
    static bool has_fired;
    td_Random random = td_random_for(world, 0);
    if (is("counter"))
        return ++counter;
    if (is("threads_and_rollback"))
        return td_world_jobs(world) && td_tick(world) == STRIKE ? counter++ : 0;
    if (is("cycles"))
        return cycles();
    if (is("arguments"))
        return join(next(&random), next(&random));
    if (is("simd"))
        return td_world_simd(world) == TD_SIMD_SCALAR;
    if (is("scratch"))
        return unwritten((int64_t *)td_allocate(td_scratch(world), 8 << 17, 8) + (1 << 16));
    if (is("heap")) {
        int64_t *volatile block = malloc(64);
        int64_t value = unwritten(block);
        free(block);
        return value;
    }
    if (is("heap_order")) {
        void *volatile first = malloc(100), *volatile second = malloc(100);
        bool rises = (uintptr_t)first < (uintptr_t)second;
        free(second);
        free(first);
        return rises;
    }
    // Playing a tick twice leaves these two as they were.
    if (is("remembers_input"))
        return has_fired |= td_input_down(world, 0, TD_ID("fire"));
    if (is("set_once"))
        return remembered = td_tick(world) == STRIKE ? 77 : remembered;
    return 0;
}

// Not inlined, so that its struct lies where other calls have been.
static __attribute__((noinline)) void add_half_a_pair(td_World *world) {
    Pair pair;
    pair.first = 1;
    td_add(world, victim(world), PAIR, &pair);
}

static void plant_effects(td_World *world) {
    static int64_t counter;
    Pair pair = {1, ++counter};
    if (is("stack"))
        add_half_a_pair(world);
    if (is("spawn")) {
        td_spawn(world, 0);
        td_add(world, td_spawn(world, 0), PAIR, &pair);
    }
    if (is("despawn") && counter > 1)
        td_despawn(world, victim(world));
    if (is("send"))
        td_send(world, victim(world), NOTE, &pair);
    if (is("emit"))
        td_emit(world, FLASH, &pair);
    if (is("slot"))
        td_save(world, counter == 1 ? "a" : "b", NULL);
    if (is("restart") && td_tick(world) == STRIKE)
        td_restart(world);
    if (is("task") && td_tick(world) == STRIKE)
        td_request(world, 2, 0, SUM, NULL);
}

static void plant_trouble(td_World *world) {
    static int calls;
    bool again = ++calls > 1 && td_tick(world) == STRIKE;
    if (is("crash") || (is("crash_again") && again))
        abort();
    while (is("hang_again") && again)
        pause();
    // Ends the checker as roughly as can be. If this process outlives that, it says so on a pipe of the
    // test's.
    if (is("orphan") && kill(getppid(), SIGKILL) == 0 && sleep(60) == 0 && write(9, "outlived", 8))
        _exit(1);
    if (is("fail") || (is("fail_again") && again) || (is("fail_at_first") && !again))
        td_fail(world, "the bridge is out");
}

static void culprit(td_World *world, const td_Batch *batch) {
    (void)batch;
    td_print(world, "a line from the game");
    if (td_tick(world) < STRIKE)
        return;
    Board *board = td_singleton_mut(world, BOARD);
    Cell *cell = td_get_mut(world, victim(world), CELL);
    if (cell)
        cell->value = planted_value(world);
    if (is("address"))
        td_map_put(world, &board->seen, &(int64_t){(int64_t)(uintptr_t)cell}, &(int64_t){1});
    if (is("stack_address"))
        board->total = (int64_t)(uintptr_t)__builtin_frame_address(0);
    if (is("world_address"))
        board->total = (int64_t)(uintptr_t)cell % 4096;
    if (is("code_address"))
        board->total = (int64_t)(uintptr_t)&fault;
    if (is("heap_address")) {
        void *volatile block = malloc(100);
        board->total = (int64_t)(uintptr_t)block;
        free(block);
    }
    if (is("list"))
        td_list_push(world, &board->trail, &(int64_t){td_tick(world) == STRIKE + 1 ? cycles() : 0});
    plant_effects(world);
    plant_trouble(world);
}

static void spread(td_World *world, const td_Batch *batch) {
    (void)batch;
    Board *board = td_singleton_mut(world, BOARD);
    for (int i = 0; i < CELLS; i++) {
        Cell *cell = td_get_mut(world, board->cells[i], CELL);
        const Pair *pair = td_get(world, board->cells[i], PAIR);
        if (cell)
            cell->age += board->total += cell->value + (pair ? pair->second : 0);
    }
}

static void on_note(td_World *world, const td_Batch *batch) {
    ((Board *)td_singleton_mut(world, BOARD))->total += ((const Pair *)batch->message)->second;
}

static void sum(td_World *world, const void *request, void *reply, void *user) {
    (void)world, (void)request, (void)user;
    ((Pair *)reply)->second = cycles();
}

static void fold(td_World *world, const td_Batch *batch) {
    static int counter;
    (void)batch;
    td_fold(world, 0, td_tick(world) == STRIKE && td_substep(world) == 1 ? ++counter : 0);
}

// Each batch is one entity, and takes the next number.
static void number(td_World *world, const td_Batch *batch) {
    static int64_t taken;
    if (td_tick(world) == STRIKE)
        ((Cell *)td_column_mut(batch, CELL))->value = ++taken;
}

// Two systems that do not conflict share this. Where they run together they wait for each other, so that the
// second's write is sure to fall between the first's write and its read.
static atomic_int shared;

static void race_first(td_World *world, const td_Batch *batch) {
    (void)batch;
    if (td_tick(world) != STRIKE)
        return;
    shared = 1;
    while (td_world_jobs(world) && shared != 2) {
    }
    ((Cell *)td_get_mut(world, victim(world), CELL))->value = shared;
}

static void race_second(td_World *world, const td_Batch *batch) {
    (void)batch;
    if (td_tick(world) != STRIKE)
        return;
    while (td_world_jobs(world) && shared != 1) {
    }
    shared = 2;
}

// The later one writes a global after the earlier one has read it, unless it happens to run first.
static uint64_t last_tick;

static void read_global(td_World *world, const td_Batch *batch) {
    (void)batch;
    if (td_tick(world) >= STRIKE)
        ((Cell *)td_get_mut(world, victim(world), CELL))->value = (int64_t)last_tick;
}

static void write_global(td_World *world, const td_Batch *batch) {
    (void)batch;
    last_tick = td_tick(world);
}

#define PAIR_OF(name)                                                \
    &(td_TypeDef) {                                                  \
        name, 0, (const td_Field[]) {                                \
            {"first", .type = TD_I64}, {"second", .type = TD_I64}, { \
                0                                                    \
            }                                                        \
        }                                                            \
    }
#define SYSTEM(function, ...) td_system(world, &(td_SystemDef){#function, function, __VA_ARGS__})

static bool declare_types(td_World *world) {
    CELL = td_component(
        world, &(td_TypeDef){TD_STRUCT(Cell, TD_FIELD(Cell, age, TD_I64), TD_FIELD(Cell, value, TD_I64))});
    PAIR = td_component(world, PAIR_OF("Pair"));
    NOTE = td_message(world, PAIR_OF("Note"));
    FLASH = td_event(world, PAIR_OF("Flash"));
    SUM = td_task(world, &(td_TaskDef){{"Sum"}, NOTE, sum});
    BOARD = td_singleton(
        world, &(td_TypeDef){TD_STRUCT(Board, TD_FIELD(Board, cells, td_array_of(world, TD_ENTITY, CELLS)),
                                       TD_FIELD(Board, total, TD_I64),
                                       TD_FIELD(Board, seen, td_map_of(world, TD_I64, TD_I64)),
                                       TD_FIELD(Board, trail, td_list_of(world, TD_I64)))});
    return BOARD;
}

static bool declare_culprit(td_World *world) {
    if (is("fold"))
        return SYSTEM(fold, .each = {td_read(CELL)}, .folds = {{TD_SUM, BOARD, "total"}}, .substeps = 3);
    if (is("batches"))
        return SYSTEM(number, .each = {td_write(CELL)}, .batch_rows = 1);
    if (is("race"))
        return SYSTEM(race_first, .reads = {BOARD}, .writes = {CELL}) &&
               SYSTEM(race_second, .reads = {PAIR}, .after = {"tick"});
    if (is("global"))
        return SYSTEM(read_global, .reads = {BOARD}, .writes = {CELL}) &&
               SYSTEM(write_global, .reads = {PAIR});
    if (is("declares"))
        return SYSTEM(culprit, .substeps = td_world_simd(world) == TD_SIMD_SCALAR ? 2 : 1);
    return getenv("ALONE") ? SYSTEM(culprit, .alone = true)
                           : SYSTEM(culprit, .writes = {CELL, BOARD}, .sends = {NOTE});
}

bool td_game_declare(td_World *world) {
    fault = getenv("FAULT") ? getenv("FAULT") : "";
    return declare_types(world) && SYSTEM(tick, .each = {td_write(CELL)}) && declare_culprit(world) &&
           SYSTEM(on_note, .on = NOTE, .writes = {BOARD}) &&
           SYSTEM(spread, .reads = {PAIR}, .writes = {CELL, BOARD});
}

bool td_game_start(td_World *world) {
    static int starts;
    bool strikes = is("start") || (is("restart") && ++starts > 1);
    td_Entity cells[CELLS];
    for (int i = 0; i < CELLS; i++) {
        cells[i] = td_spawn(world, 0);
        td_add(world, cells[i], CELL, &(Cell){0, i == VICTIM && strikes ? cycles() : 0});
    }
    memcpy(((Board *)td_singleton_mut(world, BOARD))->cells, cells, sizeof cells);
    return true;
}
