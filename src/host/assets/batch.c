#include "host/assets/batch.h"

#include "host/cook/sources.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool tdi_lines_split(const char *lines, tdi_Arena *arena, td_Array *texts) {
    for (const char *line = lines; line && *line; line += strspn(line, "\n")) {
        size_t length = strcspn(line, "\n");
        const char *copy = tdi_arena_copy(arena, line, length);
        if (!copy || !td_array_push(texts, &copy))
            return false;
        line += length;
    }
    return true;
}

static bool cook(tdi_Batch *batch, const tdi_RunOptions *run) {
    tdi_CookOptions options = batch->plan->options;
    if (options.root_count == 0)
        return true;
    options.forgives_missing = true;
    // Without a pool it only takes longer.
    options.jobs = run->schedule == TD_SCHEDULE_SINGLE ? NULL : td_jobs_create(run->threads);
    batch->result = tdi_cook(&options);
    td_jobs_destroy(options.jobs);
    return batch->result;
}

static bool list_packs(tdi_Batch *batch, const tdi_RunOptions *run) {
    const td_Array *listed = &batch->plan->packs;
    bool ok = true;
    for (int i = 0; ok && batch->result && i < batch->result->pack_count; i++)
        ok = td_array_push(&batch->packs, &batch->result->packs[i]);
    batch->cooked_count = batch->packs.count;
    for (int i = 0; ok && i < listed->count; i++)
        ok = td_array_push(&batch->packs, td_array_at(listed, i));
    return ok && tdi_lines_split(run->packs, &batch->plan->arena, &batch->packs);
}

// A file that was only looked for is left out, since its folder changes when it comes.
static bool list_inputs(tdi_Batch *batch) {
    const tdi_CookResult *result = batch->result;
    tdi_Sources *sources = result ? tdi_sources_open(batch->plan->options.folder, NULL, true) : NULL;
    bool ok = sources || !result;
    for (int i = 0; ok && result && i < result->input_count; i++) {
        char full[TDI_MAX_PATH];
        if (!tdi_sources_has(sources, result->inputs[i]) ||
            !tdi_sources_locate(sources, result->inputs[i], full))
            continue;
        const char *copy = tdi_arena_text(&batch->plan->arena, full);
        ok = copy && td_array_push(&batch->inputs, &copy);
    }
    tdi_sources_close(sources);
    return ok;
}

tdi_Batch *tdi_batch_cook(tdi_CookPlan *plan, const tdi_RunOptions *options) {
    tdi_Batch *batch = plan ? malloc(sizeof *batch) : NULL;
    if (!batch) {
        if (plan)
            td_error_set("%s: out of memory", plan->options.folder);
        tdi_cook_plan_free(plan);
        return NULL;
    }
    td_Array texts = td_array(td_system_allocator(), sizeof(char *));
    *batch = (tdi_Batch){plan, .packs = texts, .inputs = texts};
    if (cook(batch, options) && list_packs(batch, options) && (options->headless || list_inputs(batch)))
        return batch;
    tdi_batch_free(batch);
    return NULL;
}

void tdi_batch_free(tdi_Batch *batch) {
    if (!batch)
        return;
    char error[TD_MAX_ERROR];
    snprintf(error, sizeof error, "%s", td_error());
    if (batch->result)
        tdi_cook_result_free(batch->result);
    tdi_cook_plan_free(batch->plan);
    td_array_free(&batch->packs);
    td_array_free(&batch->inputs);
    free(batch);
    td_error_set("%s", error);
}

const tdi_CookProblem *tdi_batch_problem(const tdi_Batch *batch, int index) {
    const td_Array *early = &batch->plan->problems;
    if (index < early->count)
        return td_array_at(early, index);
    index -= early->count;
    return batch->result && index < batch->result->problem_count ? &batch->result->problems[index] : NULL;
}

static int count_errors(const tdi_Batch *batch) {
    return batch->plan->error_count + (batch->result ? batch->result->error_count : 0);
}

bool tdi_batch_is_good(const tdi_Batch *batch) {
    const tdi_CookProblem *problem;
    for (int i = 0; (problem = tdi_batch_problem(batch, i)); i++)
        if (!problem->is_warning)
            return count_errors(batch) == 1 ? td_error_set("%s", problem->message)
                                            : td_error_set("%s\n(and %d more in the log)", problem->message,
                                                           count_errors(batch) - 1);
    return true;
}

bool tdi_batch_report(const tdi_Batch *batch) {
    const tdi_CookProblem *problem;
    for (int i = 0; (problem = tdi_batch_problem(batch, i)); i++)
        td_log(problem->is_warning ? TD_LOG_WARNING : TD_LOG_ERROR, "%s", problem->message);
    int errors = count_errors(batch);
    return errors == 0 || td_error_set("%s: the assets have %d error%s", batch->plan->options.folder, errors,
                                       errors == 1 ? "" : "s");
}
