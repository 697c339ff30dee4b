// Background work. The world holds each request, as a timer; the work under way is only a cache of its
// reply, trusted where the request is equal. So a restore needs no more than a fresh look at the requests.
#include "base/assets/manager.h"
#include "base/core/check.h"
#include "base/profile/zone.h"
#include "sim/world/sim.h"

#include <stdio.h>

struct Task {
    Foundation *foundation;
    Channel channel;
    Sequence request, reply; // one value each
    td_JobCounter counter;
    bool wanted;
    Task *next_abandoned;
    char error[256];
};

td_Type td_task(td_World *world, const td_TaskDef *def) {
    if (!tdi_check_owner(world, __func__) || !TDI_GIVEN(def) || !TDI_GIVEN(def->run))
        return 0;
    const TypeInfo *reply = tdi_check_role(world, __func__, def->reply, ROLE_MESSAGE);
    if (!reply)
        return 0;
    const TypeInfo *request = tdi_declare(world->sim, &def->request, ROLE_TASK, false);
    if (!request)
        return td_error_set("%s: %s", __func__, td_error());
    Channel *channel = world->sim->mail.channels;
    while (channel->type != request)
        channel++;
    *channel = (Channel){request, reply, def->run, def->user};
    return request->id;
}

void tdi_task_fail(Task *task) {
    if (!task->error[0])
        snprintf(task->error, sizeof task->error, "%s", *td_error() ? td_error() : "failed");
}

static void destroy(Task *task) {
    tdi_sequence_free(task->channel.type, &task->request);
    tdi_sequence_free(task->channel.reply, &task->reply);
    td_release(task->foundation->general, task, sizeof *task, _Alignof(Task));
}

static Task *create(Foundation *foundation, const Channel *channel, const Timer *timer) {
    Task *task = td_allocate(foundation->general, sizeof *task, _Alignof(Task));
    if (!task)
        return NULL;
    *task = (Task){foundation, *channel, .wanted = true};
    if (tdi_sequence_push(foundation->collections, channel->type, &task->request, timer + 1) &&
        tdi_sequence_push(foundation->collections, channel->reply, &task->reply, NULL))
        return task;
    destroy(task);
    return NULL;
}

static void work(void *user) {
    Task *task = user;
    const char *name = task->channel.type->name;
    TDI_ZONE_UNTIL_EXIT(0, TDI_PROFILING ? tdi_zone_open(TDI_SPAN_ENGINE, td_id(name), name) : 0);
    td_World world = {
        .access = tdi_no_access, .mode = MODE_TASK, .foundation = task->foundation, .task = task};
    tdi_AssetVisit visit;
    tdi_assets_begin_visit(task->foundation->assets, &visit);
    task->channel.run(&world, task->request.items, task->reply.items, task->channel.user);
    tdi_assets_end_visit(&visit);
}

static void abandon(Mail *mail, Task *task) {
    task->next_abandoned = mail->abandoned;
    mail->abandoned = task;
}

// The work for exactly this request, or null. Work for another under the same number is abandoned.
static Task *find(Mail *mail, const Channel *channel, const Timer *timer) {
    Task **found = td_hash_map_get(&mail->tasks, &timer->order);
    if (!found)
        return NULL;
    if ((*found)->channel.type == channel->type &&
        tdi_value_equal(channel->type, (*found)->request.items, timer + 1))
        return *found;
    abandon(mail, *found);
    td_hash_map_remove(&mail->tasks, &timer->order);
    return NULL;
}

// Without memory to start it, the work is simply done when it falls due.
static void want(Sim *sim, const Channel *channel, const Timer *timer) {
    Task *task = find(&sim->mail, channel, timer);
    if (task) {
        task->wanted = true;
        return;
    }
    task = create(sim->world.foundation, channel, timer);
    if (task && td_hash_map_put(&sim->mail.tasks, &timer->order, &task) &&
        td_jobs_submit_background(sim->options.jobs, work, task, &task->counter))
        return;
    td_hash_map_remove(&sim->mail.tasks, &timer->order);
    if (task)
        destroy(task);
}

static void abandon_unwanted(Mail *mail) {
    for (int i = mail->tasks.values.count; i-- > 0;) {
        Task *task = *(Task **)td_array_at(&mail->tasks.values, i);
        if (task->wanted) {
            task->wanted = false;
            continue;
        }
        uint64_t order = *(uint64_t *)td_array_at(&mail->tasks.keys, i);
        abandon(mail, task);
        td_hash_map_remove(&mail->tasks, &order);
    }
}

static void reap(Sim *sim, bool wait) {
    for (Task **link = &sim->mail.abandoned, *task; (task = *link);) {
        if (wait)
            td_jobs_wait(sim->options.jobs, &task->counter);
        if (td_jobs_done(&task->counter)) {
            *link = task->next_abandoned;
            destroy(task);
        } else {
            link = &task->next_abandoned;
        }
    }
}

void tdi_tasks_sync(Sim *sim) {
    Mail *mail = &sim->mail;
    reap(sim, false);
    if (!mail->tasks_stale || !sim->options.jobs || sim->options.schedule == TD_SCHEDULE_SINGLE)
        return;
    mail->tasks_stale = false;
    for (const Channel *channel = mail->channels; channel < mail->channels + mail->channel_count; channel++) {
        const Sequence *timers = &tdi_mailbox(&sim->store, channel->type)->timers[TIMER_TICKS];
        for (int i = 0; channel->reply && i < timers->count; i++)
            want(sim, channel, tdi_at(timers->items, i, tdi_timer_type(channel->type)->size));
    }
    abandon_unwanted(mail);
}

bool tdi_task_deliver(Sim *sim, const Channel *channel, const Timer *timer) {
    Task *task = find(&sim->mail, channel, timer);
    if (task) {
        td_hash_map_remove(&sim->mail.tasks, &timer->order);
        TDI_ZONE("wait for task");
        td_jobs_wait(sim->options.jobs, &task->counter);
    } else {
        task = create(sim->world.foundation, channel, timer);
        if (!task)
            return false;
        work(task);
    }
    Passage passage = {channel->reply, task->reply.items, timer->target, "task", channel->type->name};
    bool posted = task->error[0]
                      ? td_error_set("task %s: %s", channel->type->name, task->error)
                      : tdi_bus_note(sim, &passage) &&
                            tdi_mail_post(sim, channel->reply, timer->target, -1, task->reply.items);
    destroy(task);
    return posted;
}

void tdi_tasks_stop(Sim *sim) {
    abandon_unwanted(&sim->mail);
    reap(sim, true);
    sim->mail.tasks_stale = true;
}
