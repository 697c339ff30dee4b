// What `tandem check` prints.
#include "host/check/checker.h"

#include "host/files/argument.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

// Names come from the game, and must not steer the terminal.
static void print_text(const char *text) {
    for (; *text; text++)
        if (((unsigned char)*text < ' ' && *text != '\n' && *text != '\t') || *text == 0x7f)
            printf("\\x%02x", (unsigned char)*text);
        else
            putchar(*text);
}

static void print_row(const char *label, const char *text) {
    printf("  %-12s ", label);
    print_text(text);
    putchar('\n');
}

// For the reference it is a plain run.
static void print_command(const tdi_Checker *checker, const tdi_Member *member, uint64_t tick) {
    const tdi_CheckerOptions *options = &checker->options;
    bool is_reference = member == &checker->reference;
    printf("To see it again: tandem %s ", is_reference ? "run" : "check");
    tdi_argument_print(options->game);
    printf("%s --ticks %" PRIu64 " --seed %" PRIu64 " --input ", is_reference ? " --headless" : "",
           tick ? tick : 1, options->seed);
    tdi_argument_print(options->input ? options->input : "random");
    if (options->simd != td_simd_best())
        printf(" --simd %s", td_simd_name(options->simd));
    if (is_reference)
        printf(" --schedule single");
    else if (!member->parts_combined || options->only)
        printf(" --only %s", member->parts_combined ? options->only : member->variant.name);
    putchar('\n');
}

static void print_when(uint64_t tick) {
    if (tick)
        printf("at tick %" PRIu64, tick);
    else
        printf("at the start");
}

static void print_line(const tdi_Checker *checker, const tdi_Member *member) {
    static const char *const words[] = {
        [TDI_OUTCOME_SAME] = "same",   [TDI_OUTCOME_DIFFERS] = "DIFFERS",  [TDI_OUTCOME_DECLARES] = "DIFFERS",
        [TDI_OUTCOME_FAILS] = "FAILS", [TDI_OUTCOME_SUCCEEDS] = "DIFFERS", [TDI_OUTCOME_CRASHES] = "CRASHES",
        [TDI_OUTCOME_HANGS] = "HANGS"};
    const tdi_Variant *variant = &member->variant;
    tdi_Outcome outcome = member->parting.outcome;
    const char *word = variant->skipped[0]                         ? "skipped"
                       : member == &checker->reference && !outcome ? ""
                                                                   : words[outcome];
    printf("  %-12s %-8s ", variant->name, word);
    print_text(variant->skipped[0] ? variant->skipped : variant->description);
    if (outcome) {
        printf(": ");
        print_when(outcome == TDI_OUTCOME_DIFFERS ? member->finding.tick : member->parting.tick);
    }
    if (outcome == TDI_OUTCOME_DIFFERS && member->finding.is_system) {
        printf(", in ");
        print_text(member->finding.writer);
    }
    putchar('\n');
}

// What was left in memory varies with nearly everything, but the filling gives it away.
static bool shows_filling(const tdi_Member *member) {
    return member->variant.manner.filling && member->finding.is_filling;
}

static bool parts_before(const tdi_Member *a, const tdi_Member *b) {
    if (a->parting.tick != b->parting.tick)
        return a->parting.tick < b->parting.tick;
    return a->parting.slot != b->parting.slot ? a->parting.slot < b->parting.slot : shows_filling(a);
}

const tdi_Member *tdi_checker_first_to_part(const tdi_Checker *checker) {
    const tdi_Member *first = NULL;
    for (int i = 0; i < checker->variant_count; i++)
        if (checker->variants[i].parting.outcome && (!first || parts_before(&checker->variants[i], first)))
            first = &checker->variants[i];
    return first;
}

// What shows by chance, as a clock does, may show first in any variant. If the run that was only repeated
// differs in the same system, that says more.
static const tdi_Member *most_telling(const tdi_Checker *checker, const tdi_Member *first) {
    const tdi_Member *repeat = &checker->variants[0];
    bool agrees = strcmp(repeat->variant.name, "repeat") == 0 &&
                  repeat->parting.outcome == TDI_OUTCOME_DIFFERS &&
                  strcmp(repeat->finding.writer, first->finding.writer) == 0;
    return agrees && !shows_filling(first) ? repeat : first;
}

static void print_finding(const tdi_Member *member) {
    const tdi_Finding *finding = &member->finding;
    printf("  %-12s %" PRIu64, "tick", finding->tick);
    if (finding->world_tick != finding->tick)
        printf(" (the world's tick %" PRIu64 ", after a load or a restart)", finding->world_tick);
    printf(finding->is_system ? "\n  system       " : "\n  system       none: ");
    print_text(finding->writer);
    putchar('\n');
    if (finding->entity[0])
        print_row("entity", finding->entity);
    print_row("field", finding->field);
    if (finding->entity[0]) {
        print_row("reference", finding->values[0]);
        print_row(member->variant.name, finding->values[1]);
    }
}

static void print_trouble(const tdi_Member *member) {
    const tdi_Parting *parting = &member->parting;
    printf("%s ", parting->outcome == TDI_OUTCOME_FAILS     ? "fails"
                  : parting->outcome == TDI_OUTCOME_CRASHES ? "crashes"
                                                            : "hangs");
    print_when(parting->tick);
    printf(parting->outcome == TDI_OUTCOME_FAILS ? ":\n" : ": ");
    print_text(parting->error);
    putchar('\n');
    if (member->last_words[0]) {
        printf("It wrote:\n");
        print_text(member->last_words);
        putchar('\n');
    }
}

static void print_parting(const tdi_Checker *checker, const tdi_Member *member) {
    const char *name = member->variant.name;
    tdi_Outcome outcome = member->parting.outcome;
    if (outcome == TDI_OUTCOME_DIFFERS) {
        printf("Not deterministic: '%s' first differs from the reference here.\n", name);
        print_finding(member);
    } else if (outcome == TDI_OUTCOME_DECLARES) {
        printf("Not deterministic: '%s' declares other types, prefabs or systems than the reference.\n",
               name);
    } else if (outcome == TDI_OUTCOME_SUCCEEDS) {
        printf("Not deterministic: '%s' gets through tick %" PRIu64 ", in which the reference fails.\n", name,
               member->parting.tick);
    } else {
        printf("Unlike the reference, '%s' ", name);
        print_trouble(member);
    }
    if (tdi_member_lacks_memory(member)) {
        printf("Likely cause: too little memory for so many worlds at once.\n"
               "Remedy: play a few variants at a time with --only, or raise the limit that was met.\n");
        return;
    }
    if (member->parts_combined)
        printf("It did so once, in a process that it shared with other variants, and not again alone.\n");
    const tdi_Variant *telling = &most_telling(checker, member)->variant;
    printf("Likely cause: %s.\nRemedy: %s.\n", telling->cause, telling->remedy);
    print_command(checker, member, member->parting.tick);
}

static bool print_failure(const tdi_Checker *checker) {
    const tdi_Member *reference = &checker->reference;
    if (reference->parting.outcome) {
        printf("The game ");
        print_trouble(reference);
    } else if (checker->end == TDI_STRETCH_FAILS) {
        printf("The game fails at tick %" PRIu64 ", so the check ended there:\n", checker->played);
        print_text(checker->error);
        putchar('\n');
    } else {
        return false;
    }
    print_command(checker, reference, reference->parting.outcome ? reference->parting.tick : checker->played);
    return true;
}

static void print_pass(const tdi_Checker *checker, int compared) {
    const tdi_CheckerOptions *options = &checker->options;
    printf("Deterministic: %d variant%s with the reference over %" PRIu64 " tick%s of ", compared,
           compared == 1 ? " agrees" : "s agree", checker->played, checker->played == 1 ? "" : "s");
    print_text(options->input ? options->input : "random input");
    printf(", seed %" PRIu64 ".\n", options->seed);
    if (checker->end == TDI_STRETCH_QUITS && checker->played < checker->ticks)
        printf("The game quit there, before the %" PRIu64 " ticks were over.\n", checker->ticks);
    if (!options->ticks && checker->ticks < TDI_CHECKER_TICKS)
        printf("That is fewer ticks than usual, since the world is large; --ticks gives more.\n");
    const tdi_Heard *idle = &checker->reference.answer;
    if (idle->size) {
        printf("Not covered, since they never ran: ");
        print_text(idle->bytes);
        printf(".\n");
    }
}

bool tdi_checker_report(const tdi_Checker *checker) {
    const tdi_Member *first = tdi_checker_first_to_part(checker);
    int compared = 0;
    print_line(checker, &checker->reference);
    for (int i = 0; i < checker->variant_count; i++) {
        // One that has followed as far as a lost reference led has proved nothing.
        if (!checker->reference.parting.outcome || checker->variants[i].parting.outcome)
            print_line(checker, &checker->variants[i]);
        compared += tdi_member_plays(&checker->variants[i]);
    }
    putchar('\n');
    if (first)
        print_parting(checker, first);
    if (print_failure(checker) || first)
        return false;
    if (compared)
        print_pass(checker, compared);
    else
        printf("Nothing was checked: every variant that was asked for is skipped.\n");
    return compared;
}
