#include "host/check/variants.h"

#include <stdio.h>
#include <string.h>

#define SHARED_CAUSE                                                                                 \
    "systems or batches that share a global or static variable, or a write to another entity or an " \
    "undeclared type"
#define SHARED_REMEDY \
    "keep shared values in a singleton and declare it, add up with a fold, and use td_scratch() for buffers"
#define STATIC_REMEDY "move it into a component or a singleton, where snapshots and saves hold it"

// A manner without a schedule has one thread.
static const tdi_Variant fixed[] = {
    {"repeat", "the same run again",
     "something from outside the world: a clock or cycle counter, a file, a process id, or an address",
     "use td_tick() and td_random_for(), and bring anything else in as a command"},
    {"addresses",
     "code, stack and heap at other addresses",
     "an address used as a key, a seed or an order",
     "use entity handles, indices or string ids in its place",
     {.moves_addresses = true}},
    {"memory",
     "other contents in uninitialised memory",
     "memory that is read before it is written: a field of a local struct, or from malloc() or td_scratch()",
     "give every struct an initialiser, such as = {0}, and clear what you allocate",
     {.filling = TDI_ODD_FILLING},
     TDI_BUILD_FILLED},
    {"rollback",
     "the start and every tick rolled back and played again",
     "state outside the world, such as a static variable, which a rollback does not take back",
     STATIC_REMEDY,
     {.rehearsal = TDI_REHEARSE_TICK}},
    {"mispredict",
     "1 to 8 ticks of wrong input rolled back before every tick",
     "state outside the world, such as a static variable, which remembers ticks that were rolled back",
     STATIC_REMEDY,
     {.rehearsal = TDI_REHEARSE_WRONG}},
    {"load",
     "saved, and loaded in new processes",
     "state outside the world, such as a static variable or a kept pointer, which a save does not hold",
     STATIC_REMEDY,
     {.loads = true}},
    {"order",
     "systems and batches in other orders that threads might take",
     SHARED_CAUSE,
     SHARED_REMEDY,
     {.reorders = true}},
    {"threads-2", "2 threads", SHARED_CAUSE, SHARED_REMEDY, {TD_SCHEDULE_GRAPH, 2}},
    {"threads-8", "8 threads", SHARED_CAUSE, SHARED_REMEDY, {TD_SCHEDULE_GRAPH, 8}},
    {"fork-join",
     "the fork-join schedule on 3 threads",
     SHARED_CAUSE,
     SHARED_REMEDY,
     {TD_SCHEDULE_FORK_JOIN, 3}},
    {"pinned", "the pinned schedule on 3 threads", SHARED_CAUSE, SHARED_REMEDY, {TD_SCHEDULE_PINNED, 3}},
    {"splits-1",
     "even the smallest work split over 3 threads",
     SHARED_CAUSE,
     SHARED_REMEDY,
     {TD_SCHEDULE_GRAPH, 3, 1}},
    {"splits-2",
     "split at other points, over 4 threads",
     SHARED_CAUSE,
     SHARED_REMEDY,
     {TD_SCHEDULE_FORK_JOIN, 4, 2}},
    {"assets",
     "slow loads, and no memory to keep assets in",
     "a pointer into an asset that is kept beyond its tick, or a result that depends on what is loaded",
     "keep the asset's id, and ask for its data in each tick",
     {TD_SCHEDULE_GRAPH, 2, .starves = true}},
    {"no-jit",
     "Lua interpreted",
     "a fault in Tandem or LuaJIT, since a script should not be able to tell",
     "please report it, with the game; meanwhile --no-jit keeps clear of it",
     {.no_jit = true}},
    {"compiler",
     "C built by the other of gcc and clang",
     "C that leaves the compiler a choice, such as the order of the calls in f(next(), next()), or undefined "
     "behaviour",
     "give each call that draws or changes something a statement of its own",
     {0},
     TDI_BUILD_OTHER},
};

static void settle(tdi_Manner *manner, td_Simd simd) {
    manner->simd = simd;
    manner->schedule = manner->threads ? manner->schedule : TD_SCHEDULE_SINGLE;
}

tdi_Variant tdi_reference_variant(td_Simd simd) {
    tdi_Variant reference = {"reference"};
    snprintf(reference.description, sizeof reference.description, "one thread, %s", td_simd_name(simd));
    settle(&reference.manner, simd);
    return reference;
}

static tdi_Variant simd_variant(td_Simd simd, td_Simd reference) {
    tdi_Variant variant = {
        .cause = "a vector kernel whose result depends on its width, such as a sum across lanes",
        .remedy = "do in each lane just what the scalar code does, and add up in a fixed order"};
    snprintf(variant.name, sizeof variant.name, "simd-%s", td_simd_name(simd));
    snprintf(variant.description, sizeof variant.description, "%s kernels", td_simd_name(simd));
    settle(&variant.manner, simd);
    if (simd == reference || !td_simd_supported(simd))
        snprintf(variant.skipped, sizeof variant.skipped, "%s",
                 simd == reference ? "the reference uses it" : "this CPU lacks it");
    return variant;
}

static int list_all(td_Simd reference, tdi_Variant *variants) {
    int count = 0;
    for (; count < TD_COUNT(fixed); count++) {
        variants[count] = fixed[count];
        settle(&variants[count].manner, reference);
    }
    for (int simd = 0; td_simd_name((td_Simd)simd); simd++)
        variants[count++] = simd_variant((td_Simd)simd, reference);
    return count;
}

// "threads" stands for "threads-2" and "threads-8".
static bool is_named(const tdi_Variant *variant, const char *word) {
    size_t length = strlen(word);
    bool is_family = strcmp(word, "threads") == 0 || strcmp(word, "splits") == 0 || strcmp(word, "simd") == 0;
    return strncmp(variant->name, word, length) == 0 && (is_family || !variant->name[length]);
}

static const char *name_at(const void *variants, int index) {
    return ((const tdi_Variant *)variants)[index].name;
}

static bool mark_named(const char *only, const tdi_Variant *variants, int count, bool *chosen) {
    for (const char *at = only;; at++) {
        char word[64];
        snprintf(word, sizeof word, "%.*s", (int)strcspn(at, ","), at);
        bool known = false;
        for (int i = 0; i < count; i++)
            if (is_named(&variants[i], word))
                known = chosen[i] = true;
        if (!known) {
            td_error_set("unknown variant '%s'", word);
            return tdi_error_add_choices_from(word, name_at, variants, count);
        }
        at += strcspn(at, ",");
        if (!*at)
            return true;
    }
}

// It would be idle to say that an x86 lacks NEON.
static bool goes_without_saying(const tdi_Variant *variant, td_Simd reference) {
    td_Simd simd = variant->manner.simd;
    return variant->skipped[0] &&
           (simd == reference || (simd == TD_SIMD_NEON) != td_simd_supported(TD_SIMD_NEON));
}

int tdi_variants_choose(const char *only, td_Simd simd, tdi_Variant variants[TDI_MAX_VARIANTS]) {
    int count = list_all(simd, variants), kept = 0;
    bool chosen[TDI_MAX_VARIANTS] = {0};
    if (only && !mark_named(only, variants, count, chosen))
        return -1;
    for (int i = 0; i < count; i++)
        if (only ? chosen[i] : !goes_without_saying(&variants[i], simd))
            variants[kept++] = variants[i];
    return kept;
}

// What slows a tick is kept from those that play each tick several times. A load replaces what the start
// made, so it goes only with a change that cannot show there.
static const struct {
    const char *guest, *host;
} companions[] = {
    {"repeat", "mispredict"},   {"addresses", "mispredict"}, {"memory", "mispredict"},
    {"rollback", "threads-2"},  {"load", "order"},           {"no-jit", "splits-1"},
    {"compiler", "fork-join"},  {"simd-scalar", "pinned"},   {"simd-sse2", "threads-8"},
    {"simd-neon", "threads-8"}, {"simd-avx2", "splits-2"},   {"simd-avx512", "splits-2"},
};

static bool are_companions(const tdi_Variant *host, const tdi_Variant *guest) {
    for (int i = 0; i < TD_COUNT(companions); i++)
        if (strcmp(companions[i].guest, guest->name) == 0)
            return strcmp(companions[i].host, host->name) == 0;
    return false;
}

bool tdi_variant_take_in(tdi_Variant *host, const tdi_Variant *guest, td_Simd reference) {
    tdi_Manner *both = &host->manner;
    const tdi_Manner *more = &guest->manner;
    if (!are_companions(host, guest) || host->skipped[0] || guest->skipped[0] ||
        (both->simd != reference && more->simd != reference))
        return false;
    host->build = guest->build ? guest->build : host->build;
    both->simd = more->simd != reference ? more->simd : both->simd;
    both->rehearsal = more->rehearsal ? more->rehearsal : both->rehearsal;
    both->filling |= more->filling;
    both->no_jit |= more->no_jit;
    both->moves_addresses |= more->moves_addresses;
    both->loads |= more->loads;
    return true;
}
