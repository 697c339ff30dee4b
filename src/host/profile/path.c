// The critical path: the longest chain of systems that wait for one another. Segments follow one another, so
// it is their longest chains end to end.
#include "host/profile/report.h"

#include "sim/schedule/system.h"
#include "sim/world/sim.h"

// By position: the longest chain that begins with each system.
typedef struct Chains {
    double length[TD_MAX_SYSTEMS];
    int next[TD_MAX_SYSTEMS]; // -1 at its end
} Chains;

// Returns the position at which the segment's longest chain begins.
static int find_chains(Chains *chains, const Plan *plan, const Segment *segment, const tdi_ReportRow *systems,
                       bool spread) {
    int best = segment->first + segment->count - 1;
    for (int i = best; i >= segment->first; i--) {
        const System *system = plan->ordered[i];
        int next = -1;
        for (int k = 0; k < system->successor_count; k++)
            if (next < 0 || chains->length[system->successors[k]->position] > chains->length[next])
                next = system->successors[k]->position;
        chains->next[i] = next;
        chains->length[i] =
            (spread ? systems[i].least : systems[i].time) + (next < 0 ? 0 : chains->length[next]);
        best = chains->length[i] >= chains->length[best] ? i : best;
    }
    return best;
}

void tdi_report_find_path(tdi_Report *report, const td_World *world, tdi_ReportRow *systems) {
    const Plan *plan = &world->sim->plan;
    Chains chains = {0};
    for (const Segment *segment = plan->segments; segment < plan->segments + plan->segment_count; segment++) {
        int first = find_chains(&chains, plan, segment, systems, true);
        report->least_path_time += chains.length[first];
        first = find_chains(&chains, plan, segment, systems, false);
        report->path_time += chains.length[first];
        for (int i = first; i >= 0; i = chains.next[i]) {
            systems[i].is_critical = systems[i].time > report->work * TDI_NEGLIGIBLE_SHARE;
            if (systems[i].is_critical)
                report->path[report->path_count++] = systems[i].name;
        }
    }
}
