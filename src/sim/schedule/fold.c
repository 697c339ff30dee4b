// Sums, minima and maxima: in doubles, first within each block and then over the blocks in order.
#include "base/core/text.h"
#include "sim/schedule/system.h"
#include "sim/world/sim.h"

#include <math.h>

// Beyond this, doubles skip whole numbers.
#define EXACT_LIMIT 9007199254740992.0

static double neutral(td_FoldKind kind) {
    return kind == TD_SUM ? -0.0 : kind == TD_MIN ? INFINITY : -INFINITY;
}

static double combine(td_FoldKind kind, double total, double value) {
    if (kind == TD_SUM)
        return total + value;
    return (kind == TD_MIN ? value < total : value > total) ? value : total;
}

double *tdi_folds_begin(const System *system, int block_count, td_Allocator *scratch) {
    size_t count = (size_t)block_count * system->fold_count;
    double *totals = td_allocate(scratch, count * sizeof *totals, _Alignof(double));
    for (size_t i = 0; totals && i < count; i++)
        totals[i] = neutral(system->folds[i % system->fold_count].kind);
    return totals;
}

void td_fold(td_World *world, int index, double value) {
    if (!tdi_check_active(world, __func__))
        return;
    Call *call = world->call;
    if (!call || index < 0 || index >= call->system->fold_count) {
        tdi_refuse(world, "%s: there is no fold %d; the system declares %d", __func__, index,
                   call ? call->system->fold_count : 0);
        return;
    }
    const Fold *fold = &call->system->folds[index];
    bool whole = fold->number->kind != KIND_FLOAT;
    if (TD_UNLIKELY(whole ? !(fabs(value) < EXACT_LIMIT) || value != (double)(int64_t)value : isnan(value)))
        tdi_refuse(world, "%s: the value for %s.%s is %s; expected a %snumber", __func__,
                   fold->singleton->name, fold->field, TDI_F64_TEXT(value), whole ? "whole " : "");
    else if (tdi_call_check_thread(world))
        call->totals[index] = combine(fold->kind, call->totals[index], value);
}

static bool store_total(const Store *store, const Fold *fold, double total) {
    if (fold->number->kind != KIND_FLOAT) {
        int64_t least;
        uint64_t most;
        tdi_integer_limits(fold->number, &least, &most);
        if (total < (double)least || total > (double)most || !(fabs(total) < EXACT_LIMIT))
            return td_error_set("%s.%s would become %s, which a folded %s cannot hold", fold->singleton->name,
                                fold->field, TDI_F64_TEXT(total), fold->number->name);
    }
    tdi_number_store(fold->number, (char *)tdi_store_singleton_mut(store, fold->singleton) + fold->offset,
                     total);
    return true;
}

bool tdi_folds_land(const Run *run) {
    const System *system = run->system;
    const Store *store = &system->sim->store;
    for (int i = 0; i < system->fold_count; i++) {
        const Fold *fold = &system->folds[i];
        const char *singleton = tdi_store_singleton(store, fold->singleton);
        double before = tdi_number_load(fold->number, singleton + fold->offset), total = before;
        for (int block = 0; block < run->block_count; block++)
            total = combine(fold->kind, total, run->totals[block * system->fold_count + i]);
        if (total != before && !store_total(store, fold, total))
            return false;
    }
    return true;
}
