// Takes the reference and the variants through the game, a stretch at a time.
#include "host/check/checker.h"

#include "base/platform/thread.h"
#include "host/assets/batch.h"
#include "host/game/manifest.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// For what a script's last line sets going.
#define TICKS_AFTER_SCRIPT 60

// Without --ticks, a large world gets about this many ticks times entities.
#define USUAL_WORK 3000000
#define FEWEST_TICKS 120

bool tdi_checker_knows(const char *only) {
    tdi_Variant variants[TDI_MAX_VARIANTS];
    return tdi_variants_choose(only, td_simd_best(), variants) >= 0;
}

// When a new process loads at the latest. It does not depend on --ticks, so a shorter check finds the same.
static uint64_t next_load(uint64_t played) {
    uint64_t interval = played < 1024 ? TDI_MAX_STRETCH : 1024;
    return played < 8 ? 8 : played < 32 ? 32 : (played / interval + 1) * interval;
}

static bool ask_reference(tdi_Checker *checker, tdi_Say say, const void *bytes, size_t size) {
    tdi_Member *reference = &checker->reference;
    bool asked = tdi_orders_give(checker, &(tdi_Order){reference, say, bytes, size}, 1);
    if (reference->parting.outcome != TDI_OUTCOME_CRASHES && !checker->is_repeated)
        tdi_member_relay(reference);
    return asked;
}

static tdi_Heard take_answer(tdi_Member *member) {
    tdi_Heard answer = member->answer;
    member->answer = (tdi_Heard){answer.allocator};
    return answer;
}

static bool take_parting(tdi_Checker *checker, tdi_Member *member) {
    if (member->answer.size < sizeof member->parting)
        return td_error_set("the process of '%s' gave an answer that makes no sense", member->variant.name);
    memcpy(&member->parting, member->answer.bytes, sizeof member->parting);
    if (member->parting.outcome)
        tdi_member_kill(member);
    if (member->parting.outcome != TDI_OUTCOME_DIFFERS || !checker->reference.is_running)
        return true;
    if (!ask_reference(checker, TDI_SAY_EXPLAIN, member->answer.bytes, member->answer.size))
        return false;
    if (checker->reference.is_running && checker->reference.answer.size == sizeof member->finding)
        memcpy(&member->finding, checker->reference.answer.bytes, sizeof member->finding);
    return true;
}

static bool follow(tdi_Checker *checker, const tdi_Heard *stretch, const tdi_Heard *saved) {
    tdi_Order orders[TDI_MAX_VARIANTS] = {0};
    int count = 0;
    for (tdi_Member *member = checker->variants; member < checker->variants + checker->variant_count;
         member++)
        if (tdi_member_plays(member))
            orders[count++] = (tdi_Order){member, TDI_SAY_FOLLOW, stretch->bytes, stretch->size,
                                          member->variant.manner.loads && saved->bytes ? saved : NULL};
    if (!tdi_orders_give(checker, orders, count))
        return false;
    uint64_t played = ((const tdi_Stretch *)stretch->bytes)->played;
    for (int i = 0; i < count; i++) {
        tdi_Member *member = orders[i].member;
        if (member->is_running && !take_parting(checker, member))
            return false;
        // A process that is lost as it loads a save does not know how far the game has come.
        if (played && member->parting.outcome && member->parting.tick <= played)
            member->parting.tick = played + 1;
    }
    return true;
}

static tdi_Member *playing_variant(tdi_Checker *checker, bool that_loads) {
    for (tdi_Member *member = checker->variants; member < checker->variants + checker->variant_count;
         member++)
        if (tdi_member_plays(member) && (!that_loads || member->variant.manner.loads))
            return member;
    return NULL;
}

static uint64_t usual_ticks(const tdi_Stretch *first) {
    int ticks = USUAL_WORK / (first->entity_count ? first->entity_count : 1);
    ticks = ticks < FEWEST_TICKS ? FEWEST_TICKS : ticks > TDI_CHECKER_TICKS ? TDI_CHECKER_TICKS : ticks;
    uint64_t scripted = first->script_end + TICKS_AFTER_SCRIPT;
    return scripted > (uint64_t)ticks ? scripted : (uint64_t)ticks;
}

static void note_stretch(tdi_Checker *checker, const tdi_Stretch *stretch) {
    checker->played += stretch->count;
    checker->end = stretch->end;
    checker->wants_new_loader = stretch->wrote_static || next_load(checker->played - 1) == checker->played;
    if (!checker->options.ticks && !stretch->played)
        checker->ticks = usual_ticks(stretch);
    if (stretch->end == TDI_STRETCH_FAILS)
        snprintf(checker->error, sizeof checker->error, "%s", stretch->error);
}

// The variant that loads cannot make the reference's jumps, so it is given their results.
static bool play_stretch(tdi_Checker *checker, tdi_Heard *saved, tdi_Heard *stretch) {
    tdi_Member *reference = &checker->reference, *loader = playing_variant(checker, true);
    if (loader && checker->wants_new_loader)
        tdi_member_kill(loader);
    if (loader && (!loader->is_running || checker->end == TDI_STRETCH_JUMPS)) {
        if (!ask_reference(checker, TDI_SAY_SAVE, NULL, 0))
            return false;
        *saved = take_answer(reference);
    }
    uint64_t until =
        next_load(checker->played) < checker->ticks ? next_load(checker->played) : checker->ticks;
    if (!reference->parting.outcome && !ask_reference(checker, TDI_SAY_LEAD, &until, sizeof until))
        return false;
    if (reference->parting.outcome)
        return true;
    *stretch = take_answer(reference);
    if (stretch->size < sizeof(tdi_Stretch))
        return td_error_set("the process of the reference gave an answer that makes no sense");
    note_stretch(checker, (const tdi_Stretch *)stretch->bytes);
    return follow(checker, stretch, saved);
}

// A sanitizer has its say when a process ends.
static bool end_processes(tdi_Checker *checker) {
    tdi_Order orders[TDI_MAX_VARIANTS + 1] = {0};
    int count = 0;
    for (int i = -1; i < checker->variant_count; i++) {
        tdi_Member *member = i < 0 ? &checker->reference : &checker->variants[i];
        if (member->is_running)
            orders[count++] = (tdi_Order){member, TDI_SAY_END};
    }
    if (!tdi_orders_give(checker, orders, count))
        return false;
    for (int i = 0; i < count; i++)
        tdi_member_finish(checker, orders[i].member);
    return true;
}

static bool play(tdi_Checker *checker) {
    checker->ticks = checker->options.ticks ? checker->options.ticks : TDI_CHECKER_TICKS;
    bool ok = true;
    while (ok && checker->played < checker->ticks && checker->end < TDI_STRETCH_QUITS &&
           !checker->reference.parting.outcome && playing_variant(checker, false)) {
        tdi_Heard saved = {0}, stretch = {0};
        ok = play_stretch(checker, &saved, &stretch);
        tdi_heard_free(&saved);
        tdi_heard_free(&stretch);
        if (checker->is_combined && tdi_checker_first_to_part(checker))
            return ok;
    }
    const tdi_Parting *parting = &checker->reference.parting;
    if (ok && parting->outcome == TDI_OUTCOME_FAILS)
        return td_error_set("%s", parting->error);
    return ok && end_processes(checker);
}

static void dismiss(tdi_Checker *checker) {
    for (int i = -1; i < checker->variant_count; i++) {
        tdi_Member *member = i < 0 ? &checker->reference : &checker->variants[i];
        tdi_member_kill(member);
        tdi_heard_free(&member->answer);
    }
}

static void combine(tdi_Checker *checker) {
    for (int i = 0; i < checker->variant_count; i++) {
        tdi_Variant *guest = &checker->variants[i].variant;
        for (int j = 0; j < checker->variant_count; j++) {
            if (!tdi_variant_take_in(&checker->variants[j].variant, guest, checker->options.simd))
                continue;
            snprintf(guest->skipped, sizeof guest->skipped, "another plays it");
            checker->is_combined = true;
        }
    }
}

// Most games pass, so the variants first share processes. Only if one of those parts is each played alone, to
// tell which change it was. `checker` has not played yet.
static bool play_combined_first(tdi_Checker *checker, tdi_Checker *trial) {
    *trial = *checker;
    combine(trial);
    bool ok = play(trial);
    const tdi_Member *parted = tdi_checker_first_to_part(trial);
    bool is_cut_short = trial->is_combined && parted && tdi_member_lacks_memory(parted);
    for (int i = 0; i < checker->variant_count; i++) {
        tdi_Member *member = &trial->variants[i];
        member->variant = checker->variants[i].variant;
        if (is_cut_short && tdi_member_plays(member))
            snprintf(member->variant.skipped, sizeof member->variant.skipped, "memory ran out");
    }
    if (!ok || !parted || !trial->is_combined || is_cut_short) {
        *checker = *trial;
        return ok;
    }
    dismiss(trial);
    checker->is_repeated = true;
    ok = play(checker);
    // A race need not show twice.
    if (ok && !tdi_checker_first_to_part(checker)) {
        tdi_Member *member = &checker->variants[parted - trial->variants];
        tdi_member_kill(member);
        tdi_heard_free(&member->answer);
        *member = *parted;
        member->parts_combined = true;
    }
    return ok;
}

// Each process reads it for itself, and would find a pipe empty.
static bool find_script(tdi_Checker *checker) {
    const char *input = checker->options.input;
    return !input || (tdi_file_info(input, NULL) &&
                      (tdi_path_absolute(input, checker->script) ||
                       td_error_set("--input is '%s', which can be read only once; expected a file", input)));
}

// Once, here, so that all play with the same assets, and problems are told once.
static bool cook(tdi_Checker *checker, const tdi_Manifest *manifest) {
    tdi_RunOptions run = {.headless = true, .packs = checker->options.packs};
    tdi_Batch *batch = checker->batch =
        tdi_batch_cook(tdi_cook_plan(manifest, checker->options.asset_profile), &run);
    if (!batch || !tdi_batch_report(batch))
        return false;
    size_t length = 0, room = sizeof checker->packs;
    for (int i = 0; length < room && i < batch->packs.count; i++)
        length += (size_t)snprintf(checker->packs + length, room - length, "%s\n",
                                   ((char **)batch->packs.items)[i]);
    return length < room ||
           td_error_set("the paths of the packs are too long; expected %zu bytes in all", room);
}

static bool prepare(tdi_Checker *checker) {
    const tdi_CheckerOptions *options = &checker->options;
    tdi_Variant variants[TDI_MAX_VARIANTS];
    int count = tdi_variants_choose(options->only, options->simd, variants);
    tdi_Manifest *manifest = count < 0 || !find_script(checker) ? NULL : tdi_manifest_read(options->game);
    if (!manifest)
        return false;
    checker->has_c = manifest->source_count > 0 && !manifest->sources[0].is_view;
    bool has_lua = manifest->has_lua_rules;
    bool is_cooked = cook(checker, manifest);
    tdi_manifest_free(manifest);
    if (!is_cooked)
        return false;
    printf("Checking...\n");
    fflush(stdout);
    checker->cores = tdi_core_count();
    checker->reference.variant = tdi_reference_variant(options->simd);
    checker->variant_count = count;
    for (int i = 0; i < count; i++) {
        tdi_Variant *variant = memcpy(&checker->variants[i].variant, &variants[i], sizeof *variant);
        if ((variant->manner.no_jit && !has_lua) || (variant->build == TDI_BUILD_OTHER && !checker->has_c))
            snprintf(variant->skipped, sizeof variant->skipped, "the rules have no %s",
                     variant->manner.no_jit ? "Lua" : "C");
        if (variant->manner.starves && !checker->packs[0])
            snprintf(variant->skipped, sizeof variant->skipped, "the game has no assets");
    }
    return !checker->has_c || tdi_checker_compile(checker);
}

bool tdi_checker_run(const tdi_CheckerOptions *options, bool *passed) {
    tdi_Checker *checker = calloc(2, sizeof *checker);
    if (!checker)
        return td_error_set("%s: out of memory", options->game);
    checker->options = *options;
    bool ok = prepare(checker) && play_combined_first(checker, checker + 1);
    *passed = ok && tdi_checker_report(checker);
    dismiss(checker);
    tdi_batch_free(checker->batch);
    free(checker);
    return ok;
}
