// Declaring a system: checking what it says, and working out what it may touch.
#include "sim/schedule/system.h"

#include "base/core/check.h"
#include "sim/world/query.h"
#include "sim/world/sim.h"

#define DEFAULT_BATCH_ROWS 256
#define MAX_EVERY 1000000

static void list_add(TypeList *list, const TypeInfo *type) {
    if (!tdi_type_list_has(list, type))
        list->types[list->count++] = type;
}

// A zero with entries after it is most likely a type that was never declared.
static int list_length(const td_Type *types) {
    int count = TD_MAX_DECLARED;
    while (count > 0 && !types[count - 1])
        count--;
    return count;
}

static const TypeInfo *stored_type(const td_World *world, const char *list, td_Type id) {
    const TypeInfo *type = tdi_type(world, id);
    return tdi_check_role(world, list, id,
                          type && type->role == ROLE_SINGLETON ? ROLE_SINGLETON : ROLE_COMPONENT);
}

static bool add_write(System *system, const TypeInfo *type, bool engine) {
    list_add(&system->writes, type);
    return !type->managed || engine || tdi_refuse_access(&system->sim->world, type, true, 0);
}

static bool resolve_fold(System *system, const td_Fold *def, Fold *fold) {
    const TypeInfo *type = tdi_check_role(&system->sim->world, "`folds`", def->singleton, ROLE_SINGLETON);
    if (!type)
        return false;
    if (!def->field || (unsigned)def->kind > TD_MAX)
        return td_error_set("a fold into %s needs a field, and TD_SUM, TD_MIN or TD_MAX", type->name);
    *fold = (Fold){def->kind, type, type, 0,
                   tdi_schema_keep_text(&system->sim->world.foundation->schema, def->field)};
    for (const char *name = def->field;; name++) {
        size_t length = strcspn(name, ".");
        const Field *field = tdi_record_field(fold->number, name, length);
        if (!field)
            return false;
        fold->number = field->type;
        fold->offset += field->offset;
        name += length;
        if (!*name)
            break;
    }
    if (!tdi_kind_is_number(fold->number->kind))
        return td_error_set("it folds into %s.%s, a %s; expected a number", type->name, def->field,
                            fold->number->name);
    list_add(&system->writes, type);
    return fold->field;
}

static bool resolve_writes(System *system, bool engine) {
    const td_World *world = &system->sim->world;
    const td_SystemDef *def = &system->def;
    for (int i = 0; i < system->term_count; i++) {
        const TypeInfo *type = tdi_type(world, def->each[i].type);
        if (def->each[i].access == TD_WRITE && !add_write(system, type, engine))
            return false;
        system->writes_tracked |= def->each[i].access == TD_WRITE && type->marks;
        system->observes |= def->each[i].access == TD_CHANGED;
    }
    for (int i = 0; i < list_length(def->writes); i++) {
        const TypeInfo *type = stored_type(world, "`writes`", def->writes[i]);
        if (!type || !add_write(system, type, engine))
            return false;
        if (system->mode == MODE_EACH)
            return td_error_set(
                "it has both `each` and `writes` (%s), but a for-each system writes only its own "
                "entity; use a td_write() term, a fold or a message, or make it `alone`",
                type->name);
        system->access[type->id] = system->sim->all_access[type->id];
        if (type->id == TD_VELOCITY) // for td_body_wake()
            list_add(&system->writes, world->foundation->physics.body_state);
    }
    for (; system->fold_count < TD_MAX_FOLDS && def->folds[system->fold_count].singleton;
         system->fold_count++)
        if (!resolve_fold(system, &def->folds[system->fold_count], &system->folds[system->fold_count]))
            return false;
    return true;
}

static void add_read(System *system, const TypeInfo *type, bool by_condition) {
    bool written = tdi_type_list_has(&system->writes, type), singleton = type->role == ROLE_SINGLETON;
    bool before = written && !singleton && system->mode == MODE_EACH;
    if (!written)
        list_add(&system->reads, type);
    if (type->hidden)
        return;
    system->copies_before |= before;
    system->access[type->id] |= singleton ? ACCESS_SINGLETON : before ? ACCESS_GET_BEFORE : ACCESS_GET;
    if (by_condition && system->condition_access)
        system->condition_access[type->id] = singleton ? ACCESS_SINGLETON : ACCESS_GET;
}

// Whoever may look up colliders may query them and weigh bodies, which read more.
static void imply_physics_reads(System *system) {
    const td_World *world = &system->sim->world;
    const SeenTypes seen = tdi_seen_types(world);
    bool by_condition = system->condition_access && system->condition_access[TD_COLLIDER];
    for (int i = 0; system->access[TD_COLLIDER] && i < SEEN_TYPE_COUNT; i++)
        add_read(system, tdi_type(world, seen.ids[i]), by_condition);
}

static bool resolve_reads(System *system) {
    const td_World *world = &system->sim->world;
    const td_SystemDef *def = &system->def;
    for (int i = 0; i < system->term_count; i++) {
        const TypeInfo *type = tdi_type(world, def->each[i].type);
        if (tdi_term_has_column(def->each[i]) && !tdi_type_list_has(&system->writes, type))
            list_add(&system->reads, type);
    }
    for (int i = 0; i < list_length(def->reads); i++) {
        const TypeInfo *type = stored_type(world, "`reads`", def->reads[i]);
        if (!type)
            return false;
        add_read(system, type, true);
    }
    imply_physics_reads(system);
    return true;
}

static bool resolve_mail(System *system) {
    const td_World *world = &system->sim->world;
    const td_SystemDef *def = &system->def;
    for (int i = 0; i < list_length(def->sends); i++) {
        if (!tdi_check_role(world, "`sends`", def->sends[i], ROLE_MESSAGE))
            return false;
        system->access[def->sends[i]] = ACCESS_SEND;
    }
    if (!def->on)
        return true;
    const TypeInfo *type = tdi_type(world, def->on);
    bool command = type && type->role == ROLE_COMMAND;
    system->handles = tdi_check_role(world, "`on`", def->on, command ? ROLE_COMMAND : ROLE_MESSAGE);
    if (command && system->term_count)
        return td_error_set("it has `each`, but the command %s is sent to no entity", type->name);
    if (def->every > 1 || system->observes)
        return td_error_set(
            "a handler runs whenever a message comes, so it takes no `every` and no td_changed()");
    return system->handles;
}

static bool check_count(const char *name, int value, int most) {
    return (value >= 0 && value <= most) || td_error_set("`%s` is %d; expected 0 to %d", name, value, most);
}

static bool check_settings(td_SystemDef *def) {
    if (!def->run)
        return td_error_set("`run` is null");
    if (!check_count("stage", (int)def->stage, TD_POST_UPDATE) ||
        !check_count("every", def->every, MAX_EVERY) ||
        !check_count("substeps", def->substeps, TD_MAX_SUBSTEPS) ||
        !check_count("batch_rows", def->batch_rows, 1 << 20))
        return false;
    def->every += !def->every;
    def->substeps += !def->substeps;
    def->batch_rows = def->batch_rows ? def->batch_rows : DEFAULT_BATCH_ROWS;
    def->subsystem = def->subsystem ? def->subsystem : "game";
    return true;
}

static bool keep(Schema *schema, const char **text) {
    if (!*text)
        return true;
    *text = tdi_schema_keep_text(schema, *text);
    return *text;
}

static bool keep_names(Schema *schema, td_SystemDef *def) {
    bool kept = keep(schema, &def->name) && keep(schema, &def->group) && keep(schema, &def->subsystem);
    for (int i = 0; i < TD_MAX_DECLARED; i++)
        kept = kept && keep(schema, &def->before[i]) && keep(schema, &def->after[i]);
    return kept;
}

// Finds the bits that the system will have among the observers, without taking them yet.
static bool place_observer(System *system) {
    for (int i = 0; i < system->term_count; i++) {
        const TypeInfo *type = tdi_type(&system->sim->world, system->def.each[i].type);
        if (system->def.each[i].access != TD_CHANGED)
            continue;
        if (type->marks->observers->count == MAX_OBSERVERS)
            return td_error_set("at most %d systems can have td_changed(%s)", MAX_OBSERVERS, type->name);
        system->observer_bits[i] = UINT32_C(1) << type->marks->observers->count;
    }
    return true;
}

static void enrol_observer(const System *system) {
    for (int i = 0; i < system->term_count; i++) {
        if (!system->observer_bits[i])
            continue;
        Observers *observers = tdi_type(&system->sim->world, system->def.each[i].type)->marks->observers;
        if (system->observer_bits[i] >> observers->count)
            observers->names[observers->count++] = system->name_id;
    }
}

static uint8_t *no_access(td_Allocator *allocator) {
    uint8_t *access = td_allocate(allocator, TD_MAX_TYPES, 1);
    return access ? memset(access, 0, TD_MAX_TYPES) : NULL;
}

static bool resolve(System *system, bool engine) {
    Foundation *foundation = system->sim->world.foundation;
    td_SystemDef *def = &system->def;
    system->term_count = tdi_terms_count(&system->sim->world, def->each);
    if (system->term_count < 0 || !check_settings(def))
        return false;
    bool declares = list_length(def->reads) || list_length(def->writes) || list_length(def->sends) ||
                    def->folds[0].singleton;
    system->mode = def->alone           ? MODE_ALONE
                   : system->term_count ? MODE_EACH
                   : declares           ? MODE_ONCE
                                        : MODE_ALONE;
    system->access = no_access(foundation->general);
    system->condition_access = def->when ? no_access(foundation->general) : NULL;
    return system->access && (!def->when || system->condition_access) && resolve_writes(system, engine) &&
           resolve_reads(system) && resolve_mail(system) && place_observer(system) &&
           keep_names(&foundation->schema, def);
}

static bool is_plain(const System *system) {
    return system->mode == MODE_EACH && !system->handles && !system->observes && !system->writes_tracked &&
           !system->copies_before && !system->fold_count && !system->def.when && system->def.every == 1 &&
           system->def.substeps == 1;
}

bool tdi_system_declare(Sim *sim, const td_SystemDef *def, bool engine) {
    td_Allocator *allocator = sim->world.foundation->general;
    System *system = td_allocate(allocator, sizeof *system, _Alignof(System));
    if (!system)
        return false;
    *system =
        (System){.sim = sim, .def = *def, .name_id = td_id(def->name), .grows_batches = !def->batch_rows};
    if (resolve(system, engine) && tdi_plan_add(sim, system)) {
        enrol_observer(system);
        system->plain = is_plain(system);
        sim->journal.edited = true;
        return true;
    }
    td_release(allocator, system->access, TD_MAX_TYPES, 1);
    td_release(allocator, system->condition_access, TD_MAX_TYPES, 1);
    td_release(allocator, system, sizeof *system, _Alignof(System));
    return td_error_set("system '%s': %s", def->name, td_error());
}

bool td_system(td_World *world, const td_SystemDef *def) {
    if (!tdi_check_owner(world, __func__) || !TDI_GIVEN(def))
        return false;
    if (!def->name || !*def->name)
        return td_error_set("%s: the system has no name", __func__);
    return tdi_system_declare(world->sim, def, false);
}
