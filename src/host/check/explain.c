// Sets one run's evidence against another's, and says where they first differ.
#include "host/check/trace.h"

#include "sim/store/compare.h"
#include "sim/types/decode.h"
#include "sim/types/text_form.h"
#include "sim/world/sim.h"

#include <stdio.h>

#define SCRATCH_BYTES ((size_t)1 << 30)

typedef struct Side {
    Reader reader;
    StoredTypes described;
    tdi_State state;
    tdi_Exhibit exhibit;
    const TypeInfo *type;
    td_Entity *entities;
    char *values;
} Side;

typedef struct Inquiry {
    const tdi_Trace *trace;
    int row;
    td_Allocator *scratch;
    Side sides[2];
    tdi_Finding *finding;
} Inquiry;

static void open_side(Side *side, const char *bytes, size_t size, td_Allocator *scratch) {
    uint64_t state_size = 0;
    memset(side, 0, sizeof *side);
    if (size >= sizeof state_size)
        memcpy(&state_size, bytes, sizeof state_size);
    if (size < sizeof state_size || state_size > size - sizeof state_size)
        return;
    side->state = (tdi_State){.bytes = state_size ? bytes + sizeof state_size : NULL, .size = state_size};
    side->reader.at = (const uint8_t *)bytes + sizeof state_size + state_size;
    side->reader.end = (const uint8_t *)bytes + size;
    side->described.temporary = scratch;
}

// Bytes are taken as they are where that is possible, since a fault may leave a bool out of range.
static bool read_values(Side *side, StoredType *stored, td_Allocator *scratch) {
    const TypeInfo *type = side->type;
    int count = side->exhibit.count;
    side->values = td_allocate(scratch, (size_t)count * type->size, 16);
    if (side->values && type->dense) {
        tdi_read(&side->reader, side->values, (size_t)count * type->size);
        return true;
    }
    if (!side->values)
        return false;
    for (int i = 0; i < count; i++)
        if (!tdi_value_construct(scratch, type, tdi_at(side->values, i, type->size), type->initial))
            return false;
    td_HashMap no_ids = td_hash_map(scratch, sizeof(td_StringId), sizeof(StoredText));
    Decoder decoder = {side->reader, scratch, scratch, &no_ids, .keeps_strays = true};
    tdi_decode(&decoder, stored, type, side->values, count);
    side->reader = decoder.reader;
    return true;
}

// Past the last one the kind is TDI_EXHIBIT_NONE.
static bool read_exhibit(const Inquiry *inquiry, Side *side) {
    Reader *reader = &side->reader;
    side->exhibit = (tdi_Exhibit){0};
    if (reader->at != reader->end)
        tdi_read(reader, &side->exhibit, sizeof side->exhibit);
    side->type = tdi_type(&inquiry->trace->sim->world, side->exhibit.type);
    if (!side->type)
        return !reader->failed;
    StoredType *stored = tdi_read_type(reader, &side->described);
    if (side->exhibit.kind == TDI_EXHIBIT_COLUMN) {
        size_t size = side->exhibit.count * sizeof(td_Entity);
        side->entities = td_allocate(inquiry->scratch, size, _Alignof(td_Entity));
        if (!side->entities)
            return false;
        tdi_read(reader, side->entities, size);
    }
    return stored && read_values(side, stored, inquiry->scratch) && !reader->failed;
}

// What a provisional handle became in the reference.
static td_Entity real_handle(const Inquiry *inquiry, td_Entity entity) {
    const td_Array *all = &inquiry->trace->landed;
    for (const tdi_Landed *landed = all->items; landed && landed < (tdi_Landed *)all->items + all->count;
         landed++)
        if (landed->row == inquiry->row && landed->provisional == entity)
            return landed->real;
    return entity;
}

static void append_entity(const Inquiry *inquiry, td_Entity entity, tdi_TextBuilder *out) {
    td_Entity real = real_handle(inquiry, entity);
    tdi_text_append(out, tdi_handle_is_provisional(real) ? "a new entity" : HANDLE_TEXT(real));
}

static void name_entity(const Inquiry *inquiry, td_Entity entity, const TypeInfo *type) {
    tdi_TextBuilder text = {inquiry->scratch};
    if (entity)
        append_entity(inquiry, entity, &text);
    else if (type && !type->hidden)
        tdi_text_printf(&text, "none: %s is %s", type->name, tdi_role_name(type->role));
    else
        tdi_text_append(&text, "none");
    snprintf(inquiry->finding->entity, sizeof inquiry->finding->entity, "%s", tdi_text_string(&text));
}

static const char *verb_of(const tdi_Exhibit *exhibit) {
    static const char *const asks[ASK_KINDS] = {"save",       "load",    "delete_save",
                                                "list_saves", "restart", "quit"};
    static const char *const verbs[] = {
        [EFFECT_SPAWN] = "spawn",
        [EFFECT_DESPAWN] = "despawn",
        [EFFECT_ADD] = "add",
        [EFFECT_REMOVE] = "remove",
        [EFFECT_SET_PARENT] = "set_parent",
        [EFFECT_TELEPORT] = "teleport",
        [EFFECT_UNLOAD] = "scene_unload",
        [EFFECT_SET_SCALE] = "clock scale",
        [EFFECT_CANCEL] = "send_cancel",
        [EFFECT_TWEEN] = "tween",
        [EFFECT_TWEEN_STOP] = "tween stop",
        [EFFECT_SEND] = "send",
        [EFFECT_SEND_AFTER] = "send_after",
        [EFFECT_SEND_EVERY] = "send_every",
        [EFFECT_SEND_AT] = "send_at or request",
        [EFFECT_TWEEN_MESSAGE] = "tween message",
        [EFFECT_EMIT] = "emit",
    };
    uint32_t effect = exhibit->effect;
    if (effect == EFFECT_ASK && exhibit->amount < ASK_KINDS)
        return asks[exhibit->amount];
    return effect < TD_COUNT(verbs) && verbs[effect] ? verbs[effect] : "effect";
}

// Ours, or the pattern that gcc or clang gives to local variables.
static bool is_filling(const tdi_Difference *difference, td_Allocator *scratch) {
    static const uint8_t fillings[] = {TDI_ODD_FILLING, 0xfe, 0xaa};
    bool found = false;
    for (int i = 0; difference->part && difference->part->kind < KIND_TEXT && i < TD_COUNT(fillings); i++) {
        uint64_t value = fillings[i] * (UINT64_MAX / 0xff);
        tdi_TextBuilder text = {scratch};
        if (difference->part->kind != KIND_BOOL)
            tdi_value_format(&text, difference->part, &value);
        found |= strcmp(tdi_text_string(&text), difference->values[1]) == 0;
    }
    return found;
}

// `exhibit` is null for a difference in the whole state.
static void take_difference(const Inquiry *inquiry, const tdi_Difference *difference,
                            const tdi_Exhibit *exhibit) {
    tdi_Finding *finding = inquiry->finding;
    name_entity(inquiry, difference->entity,
                tdi_schema_find(inquiry->trace->sim->store.schema, difference->type));
    finding->is_filling = is_filling(difference, inquiry->scratch);
    tdi_TextBuilder field = {inquiry->scratch};
    tdi_difference_append_path(&field, difference);
    if (exhibit && exhibit->kind == TDI_EXHIBIT_EFFECT)
        tdi_text_printf(&field, ", given to %s", verb_of(exhibit));
    snprintf(finding->field, sizeof finding->field, "%s", field.length ? field.data : "(whether it lives)");
    for (int side = 0; side < 2; side++)
        snprintf(finding->values[side], sizeof finding->values[side], "%s", difference->values[side]);
}

static void append_amount(const Inquiry *inquiry, const tdi_Exhibit *exhibit, tdi_TextBuilder *out) {
    const Sim *sim = inquiry->trace->sim;
    double units = (double)exhibit->amount / CLOCK_UNIT;
    td_Prefab prefab = (td_Prefab)exhibit->amount;
    switch (exhibit->effect) {
    case EFFECT_SPAWN:
        tdi_text_printf(out, " %d", (int)(exhibit->amount >> 32));
        if (prefab && prefab < (td_Prefab)sim->prefab_count)
            tdi_text_printf(out, " of '%s'", sim->prefabs[prefab].name);
        break;
    case EFFECT_SET_PARENT:
        tdi_text_append(out, " to ");
        append_entity(inquiry, exhibit->amount, out);
        break;
    case EFFECT_SET_SCALE:
        tdi_text_printf(out, " %s", TDI_F64_TEXT(units));
        break;
    case EFFECT_SEND_AFTER:
    case EFFECT_SEND_EVERY:
    case EFFECT_TWEEN_MESSAGE:
        tdi_text_printf(out, " in %s ticks", TDI_F64_TEXT(units));
        break;
    case EFFECT_SEND_AT:
        tdi_text_printf(out, " at tick %llu", (unsigned long long)exhibit->amount);
        break;
    default:
        if (exhibit->amount)
            tdi_text_printf(out, " (%llx)", (unsigned long long)exhibit->amount);
    }
}

static void describe(const Inquiry *inquiry, const Side *side, char *text, size_t capacity) {
    const tdi_Exhibit *exhibit = &side->exhibit;
    tdi_TextBuilder out = {inquiry->scratch};
    if (exhibit->effect == EFFECT_ASK) {
        tdi_text_append(&out, verb_of(exhibit));
    } else if (exhibit->kind == TDI_EXHIBIT_EFFECT) {
        tdi_text_printf(&out, "%s%s%s", verb_of(exhibit), side->type ? " " : "",
                        side->type ? side->type->name : "");
        append_amount(inquiry, exhibit, &out);
        if (exhibit->entity && exhibit->effect != EFFECT_SPAWN) {
            tdi_text_append(&out, side->type || exhibit->amount ? " for " : " ");
            append_entity(inquiry, exhibit->entity, &out);
        }
    } else if (side->type) {
        tdi_text_printf(&out, "%d of %s", exhibit->count, side->type->name);
    }
    snprintf(text, capacity, "%s", out.length ? out.data : "nothing more");
}

static void take_unlike_exhibits(const Inquiry *inquiry) {
    const tdi_Exhibit *a = &inquiry->sides[0].exhibit, *b = &inquiry->sides[1].exhibit;
    tdi_Finding *finding = inquiry->finding;
    name_entity(inquiry, a->entity ? a->entity : b->entity, NULL);
    snprintf(finding->field, sizeof finding->field, "%s",
             a->kind == TDI_EXHIBIT_EFFECT || b->kind == TDI_EXHIBIT_EFFECT ? "(what it queued next)"
                                                                            : "(what it wrote)");
    for (int side = 0; side < 2; side++)
        describe(inquiry, &inquiry->sides[side], finding->values[side], sizeof finding->values[side]);
}

static bool compare_exhibits(Inquiry *inquiry) {
    Side *a = &inquiry->sides[0], *b = &inquiry->sides[1];
    while (read_exhibit(inquiry, a) && read_exhibit(inquiry, b) && (a->exhibit.kind || b->exhibit.kind)) {
        if (memcmp(&a->exhibit, &b->exhibit, sizeof a->exhibit) != 0) {
            take_unlike_exhibits(inquiry);
            return true;
        }
        for (int i = 0; a->type && i < a->exhibit.count; i++) {
            tdi_Difference difference;
            if (!tdi_value_difference(a->type, tdi_at(a->values, i, a->type->size),
                                      tdi_at(b->values, i, a->type->size), &difference))
                continue;
            difference.entity = a->exhibit.kind == TDI_EXHIBIT_COLUMN ? a->entities[i] : a->exhibit.entity;
            if (a->exhibit.effect == EFFECT_ASK)
                snprintf(difference.type, sizeof difference.type, "the %s", i ? "note" : "slot");
            take_difference(inquiry, &difference, &a->exhibit);
            return true;
        }
    }
    return false;
}

static bool compare_states(const Inquiry *inquiry) {
    tdi_State a = inquiry->sides[0].state, b = inquiry->sides[1].state;
    tdi_Difference difference;
    if (!a.bytes || !b.bytes || tdi_world_compare(&inquiry->trace->sim->world, a, b, &difference, 1) < 1)
        return false;
    take_difference(inquiry, &difference, NULL);
    return true;
}

void tdi_trace_explain(const tdi_Trace *trace, int row, int slot, const char *evidence, size_t size,
                       tdi_Finding *finding) {
    const tdi_TextBuilder *own = &trace->evidence[(size_t)row * trace->slot_count + slot];
    td_FrameMemory *memory =
        td_frame_memory_create(td_world_memory(&trace->sim->world), "check", 1, SCRATCH_BYTES);
    td_Allocator *scratch = memory ? td_frame_memory_allocator(memory, 0) : NULL;
    Inquiry *inquiry = scratch ? td_allocate(scratch, sizeof *inquiry, _Alignof(Inquiry)) : NULL;
    td_error_set("%s",
                 own->failed ? "there was no memory to keep it" : "a bool may hold what is neither 0 nor 1");
    if (inquiry) {
        *inquiry = (Inquiry){trace, row, scratch, .finding = finding};
        open_side(&inquiry->sides[0], own->data, own->length, scratch);
        open_side(&inquiry->sides[1], evidence, size, scratch);
    }
    if (!inquiry || own->failed || !(compare_states(inquiry) || compare_exhibits(inquiry)))
        snprintf(finding->field, sizeof finding->field, "(unknown: %.300s)", td_error());
    td_frame_memory_destroy(memory);
}
