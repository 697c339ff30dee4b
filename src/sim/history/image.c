#include "sim/history/image.h"

#include "sim/store/table.h"

typedef struct Part {
    const TypeInfo *type;
    uint64_t stamp;
    Piece *piece;
} Part;

// A table, or all the singletons as a table of one row.
typedef struct Sheet {
    int references, rows, part_count;
    uint64_t stamp;
    Piece *entities;
    Part parts[];
} Sheet;

struct Image {
    int references, table_count;
    uint32_t slot_count, first_free;
    int alive, retired;
    uint64_t structure;
    Piece *slots;
    Sheet *sheets[]; // by table; the singletons are at 0, where no entity lives
};

// The live counterpart of a sheet.
typedef struct Rows {
    int count, column_count;
    uint64_t stamp;
    const td_Entity *entities;
    const Column *columns;
} Rows;

static Rows rows_of(const Store *store, int index) {
    const Table *table = store->tables[index];
    return index
               ? (Rows){table->count, table->column_count, table->stamp, table->entities, table->columns + 1}
               : (Rows){1, store->singleton_count, .columns = store->singletons};
}

static size_t sheet_size(int part_count) {
    return sizeof(Sheet) + part_count * sizeof(Part);
}

static size_t image_size(int table_count) {
    return sizeof(Image) + table_count * sizeof(Sheet *);
}

static void release_sheet(td_Allocator *allocator, Sheet *sheet) {
    if (!sheet || --sheet->references)
        return;
    tdi_piece_release(allocator, sheet->entities);
    for (int i = 0; i < sheet->part_count; i++)
        tdi_piece_release(allocator, sheet->parts[i].piece);
    td_release(allocator, sheet, sheet_size(sheet->part_count), _Alignof(Sheet));
}

Image *tdi_image_share(Image *image) {
    if (image)
        image->references++;
    return image;
}

void tdi_image_release(td_Allocator *allocator, Image *image) {
    if (!image || --image->references)
        return;
    tdi_piece_release(allocator, image->slots);
    for (int i = 0; i < image->table_count; i++)
        release_sheet(allocator, image->sheets[i]);
    td_release(allocator, image, image_size(image->table_count), _Alignof(Image));
}

static bool take_bytes(PieceWriter *writer, Piece *model, bool is_same, const void *bytes, size_t size,
                       Piece **piece) {
    if (is_same) {
        *piece = tdi_piece_share(model);
        return true;
    }
    tdi_piece_begin(writer, model);
    tdi_sink_put(&writer->sink, bytes, size);
    return tdi_piece_end(writer, piece);
}

static bool take_column(PieceWriter *writer, const Column *column, int count, const Part *model, bool moved,
                        Part *part) {
    *part = (Part){column->type, column->stamp};
    if (model && !moved && model->stamp == part->stamp) {
        part->piece = tdi_piece_share(model->piece);
        return true;
    }
    tdi_piece_begin(writer, model ? model->piece : NULL);
    tdi_pack_values(&writer->sink, column->type, column->data, count);
    return tdi_piece_end(writer, &part->piece);
}

static bool is_unwritten(const Sheet *sheet, const Rows *rows) {
    bool same = sheet && sheet->stamp == rows->stamp && sheet->part_count == rows->column_count;
    for (int i = 0; same && i < sheet->part_count; i++)
        same = sheet->parts[i].stamp == rows->columns[i].stamp;
    return same;
}

static Sheet *take_sheet(PieceWriter *writer, Rows rows, Sheet *model) {
    if (is_unwritten(model, &rows)) {
        model->references++;
        return model;
    }
    Sheet *sheet = td_allocate(writer->allocator, sheet_size(rows.column_count), _Alignof(Sheet));
    if (!sheet)
        return NULL;
    *sheet = (Sheet){1, rows.count, rows.column_count, rows.stamp};
    memset(sheet->parts, 0, rows.column_count * sizeof(Part));
    bool moved = !model || model->stamp != rows.stamp;
    bool ok = !rows.entities || take_bytes(writer, model ? model->entities : NULL, !moved, rows.entities,
                                           rows.count * sizeof(td_Entity), &sheet->entities);
    for (int i = 0; ok && i < rows.column_count; i++)
        ok = take_column(writer, &rows.columns[i], rows.count,
                         model && i < model->part_count ? &model->parts[i] : NULL, moved, &sheet->parts[i]);
    if (ok)
        return sheet;
    release_sheet(writer->allocator, sheet);
    return NULL;
}

Image *tdi_image_take(PieceWriter *writer, Store *live, const Image *model) {
    live->clock++;
    Image *image = td_allocate(writer->allocator, image_size(live->table_count), _Alignof(Image));
    if (!image)
        return NULL;
    *image = (Image){1,           live->table_count, live->slot_count, live->first_free,
                     live->alive, live->retired,     live->structure};
    memset(image->sheets, 0, live->table_count * sizeof(Sheet *));
    bool ok = take_bytes(writer, model ? model->slots : NULL, model && model->structure == live->structure,
                         live->slots, live->slot_count * sizeof(Slot), &image->slots);
    for (int i = 0; ok && i < live->table_count; i++) {
        image->sheets[i] =
            take_sheet(writer, rows_of(live, i), model && i < model->table_count ? model->sheets[i] : NULL);
        ok = image->sheets[i];
    }
    if (ok)
        return image;
    tdi_image_release(writer->allocator, image);
    return NULL;
}

static void restore_bytes(void *bytes, size_t size, const Piece *piece) {
    PieceReader reader = tdi_piece_reader(piece);
    tdi_source_take(&reader.source, bytes, size);
}

static bool restore_column(Store *store, Column *column, int old_count, const Part *part, int count) {
    PieceReader reader = tdi_piece_reader(part->piece);
    bool ok =
        tdi_unpack_values(&reader.source, store->collections, part->type, column->data, old_count, count);
    atomic_store_explicit(&column->stamp, ok ? part->stamp : STAMP_SPOILT, memory_order_relaxed);
    return ok;
}

static bool restore_table(Store *store, Table *table, const Sheet *sheet) {
    bool moved = table->stamp != sheet->stamp, ok = true;
    if (moved && !tdi_table_reserve(store, table, sheet->rows, NULL))
        return false;
    if (moved)
        restore_bytes(table->entities, sheet->rows * sizeof(td_Entity), sheet->entities);
    for (int i = 0; i < sheet->part_count; i++)
        if (moved || table->columns[i + 1].stamp != sheet->parts[i].stamp)
            ok &= restore_column(store, &table->columns[i + 1], table->count, &sheet->parts[i], sheet->rows);
    table->departures += moved ? RECENT_HOLES + 1 : 0;
    table->count = sheet->rows;
    table->stamp = sheet->stamp;
    return ok;
}

static bool restore_singletons(Store *store, const Sheet *sheet) {
    bool ok = true;
    for (int i = 0; ok && i < store->singleton_count; i++) {
        Column *singleton = &store->singletons[i];
        if (i < sheet->part_count && singleton->stamp != sheet->parts[i].stamp) {
            ok = restore_column(store, singleton, 1, &sheet->parts[i], 1);
        } else if (i >= sheet->part_count && singleton->stamp) {
            ok = tdi_value_assign(store->collections, singleton->type, singleton->data,
                                  singleton->type->initial);
            singleton->stamp = ok ? 0 : STAMP_SPOILT;
        }
    }
    return ok;
}

static bool restore_slots(Store *store, const Image *image) {
    if (store->structure == image->structure)
        return true;
    if (!tdi_store_reserve_slots(store, image->slot_count))
        return false;
    restore_bytes(store->slots, image->slot_count * sizeof(Slot), image->slots);
    store->slot_count = image->slot_count;
    store->first_free = image->first_free;
    store->alive = image->alive;
    store->retired = image->retired;
    store->structure = image->structure;
    return true;
}

static bool make_tables(Store *store, const Image *image) {
    while (store->table_count < image->table_count) {
        const Sheet *sheet = image->sheets[store->table_count];
        const TypeInfo *types[MAX_COLUMNS];
        for (int i = 0; i < sheet->part_count; i++)
            types[i] = sheet->parts[i].type;
        if (!tdi_table_create(store, types, sheet->part_count))
            return false;
    }
    return true;
}

bool tdi_image_restore(Store *store, const Image *image) {
    store->clock++;
    bool ok = make_tables(store, image) && tdi_store_add_singletons(store) && restore_slots(store, image);
    for (int i = EMPTY_TABLE; ok && i < store->table_count; i++) {
        if (i < image->table_count)
            ok = restore_table(store, store->tables[i], image->sheets[i]);
        else
            tdi_table_clear(store->tables[i]);
    }
    if (ok && restore_singletons(store, image->sheets[0]))
        return true;
    tdi_store_drop_entities(store);
    return false;
}
