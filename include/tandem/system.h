// Systems: the rules. The result is as if they ran one by one, stage by stage, in declared order.
//
//   for each   has `each`. It is called with batches, on any thread, and writes only their rows.
//   once       has no `each`. It is called once, beside others, and may write all that it declared.
//   alone      declares no access, or says `alone`. It may touch anything, with immediate effect.
#pragma once

#include "tandem/jobs.h"
#include "tandem/memory.h"
#include "tandem/query.h"
#include "tandem/random.h"
#include "tandem/simd.h"

/// They run in the order pre_update, update, physics, post_update.
typedef enum td_Stage {
    TD_UPDATE,
    TD_PRE_UPDATE,
    TD_PHYSICS,
    TD_POST_UPDATE,
} td_Stage;

typedef enum td_FoldKind {
    TD_SUM,
    TD_MIN,
    TD_MAX,
} td_FoldKind;

/// A number in a singleton that a system adds to with td_fold().
typedef struct td_Fold {
    td_FoldKind kind;
    td_Type singleton;
    const char *field; ///< such as "kills" or "centre.x"
} td_Fold;

#define TD_MAX_SYSTEMS 1024
#define TD_MAX_DECLARED 16
#define TD_MAX_FOLDS 8
#define TD_MAX_SUBSTEPS 1000

/// Zero is the default of every member, and ends every list. Text is copied.
typedef struct td_SystemDef {
    const char *name; ///< unique; it seeds the system's random draws
    td_BatchFunction *run;
    void *user;
    void (*free_user)(void *user); ///< called when the world is destroyed
    td_Stage stage;

    td_Term each[TD_MAX_TERMS];
    /// Singletons, and components read through td_get() or a query. Where `each` writes the same
    /// component, these reads see the values from before the system began, which costs a copy.
    td_Type reads[TD_MAX_DECLARED];
    td_Type writes[TD_MAX_DECLARED]; ///< once-systems only; includes reading
    td_Type sends[TD_MAX_DECLARED];  ///< messages for td_send()
    td_Fold folds[TD_MAX_FOLDS];
    bool alone; ///< with `each`, batches then hold one entity

    /// Makes it a handler, called once for each message or command of this type. With `each`, only for
    /// those sent to a matching entity, in iteration order and then the order of sending.
    td_Type on;

    const char *before[TD_MAX_DECLARED]; ///< names of systems; otherwise the order is that of declaration
    const char *after[TD_MAX_DECLARED];

    /// Skips the system, and a handler's messages, while it gives false. It may only read `reads`.
    bool (*when)(const td_World *world, void *user);
    int every;         ///< runs every so many ticks; with `each`, entities are spread over them by handle
    int substeps;      ///< runs so many times a tick; queued changes land after each
    const char *group; ///< systems of one group take each sub-step together, and agree on `substeps`
    bool real_clock;   ///< ignores the game clock's scale, and runs while that is 0 (as handlers do)

    /// The most rows in a batch. By default 256, doubled until a table has at most 128 batches. Fewer spread
    /// few, costly entities better.
    int batch_rows;
    const char *subsystem; ///< for TD_SCHEDULE_PINNED; default "game"
} td_SystemDef;

/// Declares a system, outside a tick. A cycle in the order is refused here; an unknown name in `before`
/// or `after` by the next step.
TD_API bool td_system(td_World *world, const td_SystemDef *def);

/// Adds `value` to the `index`th of the system's folds. It lands when the system ends.
TD_API void td_fold(td_World *world, int index, double value);

/// Fails the tick with this message. The system should return soon.
TD_API void td_fail(td_World *world, const char *format, ...) TD_PRINTF(2);

/// The stream for an entity, or for 0: a function of seed, tick, sub-step, system name, entity and, in a
/// handler, which message this is. Ask once a call and draw from it; asking again starts it again.
TD_API td_Random td_random_for(const td_World *world, td_Entity entity);

/// The running system's sub-step, from 0.
TD_API int td_substep(const td_World *world);

/// Memory that lasts until the tick ends and need not be released. In a system, on its own thread. Running
/// out, at 1 GiB a thread or at `max_memory`, gives null and fails the tick.
TD_API td_Allocator *td_scratch(const td_World *world);

/// The pool for td_parallel_for() in a once or alone system; null where the schedule wants no splitting.
/// The ranges may use pointers that the system got beforehand, and td_get(), td_has() and td_alive().
TD_API td_Jobs *td_world_jobs(const td_World *world);

/// The instruction set that vector kernels should use.
TD_API td_Simd td_world_simd(const td_World *world);
