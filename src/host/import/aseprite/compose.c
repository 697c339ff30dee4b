// Paints the layers of each frame over one another.
#include "host/import/aseprite/document.h"

#include "tandem/sort.h"

#include <inttypes.h>
#define ZLIB_CONST
#include <zlib.h>

#define MAX_DEFLATE_RATIO 1032

// A layer in the frame at hand.
typedef struct Plane {
    const tdi_AseCel *cel;
    tdi_Area area; // of the canvas, that it or the layers inside it paint
    tdi_AseTileset *tileset;
    bool is_shown;
} Plane;

typedef struct Turn {
    int layer, order, z;
} Turn;

typedef struct Painter {
    tdi_AseDocument *document;
    const tdi_AseLayer *layers;
    const tdi_AsePalette *palette;
    Plane *planes;                                 // by layer
    Turn *turns;                                   // room for one a layer
    tdi_AsePixel *canvases[TDI_ASE_MAX_DEPTH + 2]; // by the depth of groups; only what is painted is defined
    td_Array inflated;                             // bytes
    tdi_AsePixel *row;
} Painter;

static void *allocate(const Painter *painter, size_t count, size_t size) {
    return td_allocate(painter->document->sheet.arena, (count + 1) * size, 16);
}

static tdi_AsePixel *canvas_at(const Painter *painter, int depth, int x, int y) {
    return painter->canvases[depth] + (size_t)y * painter->document->sheet.width + x;
}

// `out` has room for one byte more, which shows whether there is too much.
static bool inflate_exactly(tdi_AseBytes bytes, uint8_t *out, size_t size) {
    z_stream stream = {.next_in = bytes.at, .avail_in = (uInt)bytes.left, .avail_out = (uInt)size + 1};
    stream.next_out = out;
    if (inflateInit(&stream) != Z_OK)
        return td_error_set("out of memory");
    int result = inflate(&stream, Z_FINISH);
    inflateEnd(&stream);
    if (result != Z_STREAM_END && result != Z_BUF_ERROR)
        return td_error_set("its compressed pixels are damaged");
    return stream.total_out == size ||
           td_error_set("its pixels take %s than the %zu bytes that its size calls for",
                        stream.total_out > size ? "more" : "less", size);
}

static bool can_hold(tdi_AseBytes bytes, bool is_compressed, uint64_t size) {
    return size <= (uint64_t)bytes.left * (is_compressed ? MAX_DEFLATE_RATIO : 1) ||
           td_error_set("its %zu bytes cannot hold the %" PRIu64 " that its size calls for", bytes.left,
                        size);
}

static const uint8_t *unpack(Painter *painter, const tdi_AseImage *image) {
    int unit = image->tile_size ? image->tile_size : painter->document->pixel_size;
    size_t size = (size_t)image->width * image->height * unit;
    if (!can_hold(image->bytes, image->is_compressed, size))
        return NULL;
    if (!image->is_compressed)
        return image->bytes.at;
    bool ok = td_array_reserve(&painter->inflated, (int)size + 1) &&
              inflate_exactly(image->bytes, painter->inflated.items, size);
    return ok ? painter->inflated.items : NULL;
}

static tdi_AsePixel pixel_of(const Painter *painter, const uint8_t *pixels, size_t index) {
    int size = painter->document->pixel_size;
    const uint8_t *at = pixels + index * size;
    if (size == 4)
        return (tdi_AsePixel){{at[0], at[1], at[2]}, at[3]};
    if (size == 2)
        return (tdi_AsePixel){{at[0], at[0], at[0]}, at[1]};
    return *at == painter->document->transparent_index ? (tdi_AsePixel){0} : painter->palette->colours[*at];
}

static bool unpack_tileset(const Painter *painter, tdi_AseTileset *tileset) {
    if (tileset->pixels)
        return true;
    size_t size = (size_t)tileset->width * tileset->height * tileset->count * painter->document->pixel_size;
    return (can_hold(tileset->bytes, true, size) && (tileset->pixels = allocate(painter, size, 1)) &&
            inflate_exactly(tileset->bytes, tileset->pixels, size)) ||
           td_error_set("tileset %u: %s", tileset->id, td_error());
}

// (x, y) counts from the cel's corner. A tile is turned over its diagonal before it is flipped.
static tdi_AsePixel tile_pixel(const Painter *painter, const Plane *plane, const uint8_t *tiles, int x,
                               int y) {
    const tdi_AseImage *map = &plane->cel->image;
    const tdi_AseTileset *set = plane->tileset;
    size_t place = (size_t)(y / set->height) * map->width + x / set->width;
    uint32_t tile = 0;
    memcpy(&tile, tiles + place * map->tile_size, (size_t)map->tile_size);
    uint32_t number = map->number_mask ? (tile & map->number_mask) >> __builtin_ctz(map->number_mask) : 0;
    int across = tile & map->flip_x_mask ? set->width - 1 - x % set->width : x % set->width;
    int down = tile & map->flip_y_mask ? set->height - 1 - y % set->height : y % set->height;
    int column = tile & map->diagonal_mask ? down : across, row = tile & map->diagonal_mask ? across : down;
    if (number >= set->count || (!tile && set->has_empty_zero) || column >= set->width || row >= set->height)
        return (tdi_AsePixel){0};
    return pixel_of(painter, set->pixels, ((size_t)number * set->height + row) * set->width + column);
}

static bool paint_cel(Painter *painter, int index, int depth) {
    const tdi_AseLayer *layer = &painter->layers[index];
    const Plane *plane = &painter->planes[index];
    const tdi_AseCel *cel = plane->cel;
    const uint8_t *source = unpack(painter, &cel->image);
    if (!source || (cel->image.tile_size && !unpack_tileset(painter, plane->tileset)))
        return td_error_set("layer '%s': %s", layer->path, td_error());
    tdi_Area area = plane->area;
    for (int y = area.y - cel->y; y < area.y - cel->y + area.height; y++) {
        for (int i = 0, x = area.x - cel->x; i < area.width; i++, x++)
            painter->row[i] = cel->image.tile_size
                                  ? tile_pixel(painter, plane, source, x, y)
                                  : pixel_of(painter, source, (size_t)y * cel->image.width + x);
        tdi_ase_blend(canvas_at(painter, depth, area.x, y + cel->y), painter->row, area.width, layer->blend,
                      tdi_ase_scale(cel->opacity, layer->opacity));
    }
    return true;
}

static bool fill(Painter *painter, int depth, tdi_Area area, tdi_AsePixel colour) {
    const tdi_SheetDraft *sheet = &painter->document->sheet;
    if (!painter->canvases[depth] &&
        !(painter->canvases[depth] = allocate(painter, (size_t)sheet->width * sheet->height, sizeof colour)))
        return false;
    for (int y = area.y; y < area.y + area.height; y++)
        for (int x = 0; x < area.width; x++)
            canvas_at(painter, depth, area.x, y)[x] = colour;
    return true;
}

static int compare_turns(const void *a, const void *b, void *user) {
    (void)user;
    const Turn *left = a, *right = b;
    return left->order != right->order ? left->order - right->order : left->z - right->z;
}

// The layers from `first` to before `end` that paint something, from the lowest. A cel's z-index moves it
// past that many layers, shown or not. A background stays at the bottom.
static int list_turns(const Painter *painter, int first, int end, Turn *turns) {
    bool nests = painter->document->composes_groups;
    int count = 0;
    for (int i = first, place = 0; i < end; i = nests ? painter->layers[i].end : i + 1, place++) {
        const Plane *plane = &painter->planes[i];
        int z = plane->cel ? plane->cel->z : 0;
        if (!tdi_area_is_empty(plane->area))
            turns[count++] = (Turn){i, painter->layers[i].is_background ? 2 * INT16_MIN : place + z, z};
    }
    return count;
}

static bool paint_layers(Painter *painter, int first, int end, int depth, Turn *turns) {
    int count = list_turns(painter, first, end, turns);
    if (!td_sort(turns, count, sizeof *turns, compare_turns, NULL))
        return false;
    for (int i = 0; i < count; i++) {
        int index = turns[i].layer;
        const tdi_AseLayer *layer = &painter->layers[index];
        tdi_Area area = painter->planes[index].area;
        if (layer->kind != TDI_ASE_GROUP) {
            if (!paint_cel(painter, index, depth))
                return false;
            continue;
        }
        if (!fill(painter, depth + 1, area, (tdi_AsePixel){0}) ||
            !paint_layers(painter, index + 1, layer->end, depth + 1, turns + count))
            return false;
        for (int y = area.y; y < area.y + area.height; y++)
            tdi_ase_blend(canvas_at(painter, depth, area.x, y), canvas_at(painter, depth + 1, area.x, y),
                          area.width, layer->blend, layer->opacity);
    }
    return true;
}

static bool check_cel(const tdi_AseLayer *layer, const Plane *plane, const tdi_AseImage *image) {
    const tdi_AseTileset *set = plane->tileset;
    if ((int64_t)image->width * image->height > TDI_MAX_IMAGE_PIXELS)
        return td_error_set("its cel is %d by %d; expected at most %d pixels", image->width, image->height,
                            TDI_MAX_IMAGE_PIXELS);
    if (!image->tile_size)
        return true;
    if (!set)
        return td_error_set("it uses tileset %u, which the file lacks", layer->tileset);
    if (!set->is_embedded)
        return td_error_set("its tileset is in another file; expected one that is stored in this");
    return (uint64_t)set->width * (uint64_t)set->height * set->count <= TDI_MAX_IMAGE_PIXELS ||
           td_error_set("its tileset has %u tiles of %d by %d; expected at most %d pixels", set->count,
                        set->width, set->height, TDI_MAX_IMAGE_PIXELS);
}

static int extent(int count, int size) {
    int64_t pixels = (int64_t)count * size;
    return pixels < 1 << 20 ? (int)pixels : 1 << 20;
}

static int64_t pixels_in(tdi_Area area) {
    return (int64_t)area.width * area.height;
}

// Under a background, an indexed file's transparent colour is seen.
static tdi_AsePixel paper_colour(const Painter *painter) {
    const tdi_AseDocument *document = painter->document;
    tdi_AsePixel colour = painter->palette->colours[document->transparent_index];
    bool is_seen = document->pixel_size == 1 && document->layers.count && painter->layers[0].is_background &&
                   painter->planes[0].is_shown && colour.alpha;
    return is_seen ? colour : (tdi_AsePixel){0};
}

// Finds what each layer paints in a frame and what they all do, and adds the pixels that this takes to
// `work`.
static bool lay_out(Painter *painter, const tdi_AseFrame *frame, tdi_Area *painted, int64_t *work) {
    const tdi_AseDocument *document = painter->document;
    const tdi_Area canvas = {0, 0, document->sheet.width, document->sheet.height};
    painter->palette = frame->palette;
    *painted = paper_colour(painter).alpha ? canvas : (tdi_Area){0};
    for (Plane *plane = painter->planes; plane < painter->planes + document->layers.count; plane++)
        *plane = (Plane){.tileset = plane->tileset, .is_shown = plane->is_shown};
    for (int i = 0; i < frame->cel_count; i++) {
        const tdi_AseCel *cel = td_array_at(&document->cels, frame->first_cel + i);
        const tdi_AseLayer *layer = &painter->layers[cel->layer];
        Plane *plane = &painter->planes[cel->layer];
        if (!plane->is_shown || layer->kind == TDI_ASE_GROUP)
            continue;
        if (!check_cel(layer, plane, &cel->image))
            return td_error_set("layer '%s': %s", layer->path, td_error());
        tdi_Area area = {cel->x, cel->y, cel->image.width, cel->image.height};
        *work += pixels_in(area);
        if (cel->image.tile_size)
            area = (tdi_Area){area.x, area.y, extent(area.width, plane->tileset->width),
                              extent(area.height, plane->tileset->height)};
        plane->cel = cel;
        plane->area = tdi_area_overlap(area, canvas);
        *work += cel->image.tile_size ? pixels_in(plane->area) : 0;
        *painted = tdi_area_join(*painted, plane->area);
    }
    for (int i = document->layers.count - 1; document->composes_groups && i >= 0; i--) {
        int parent = painter->layers[i].parent;
        *work += painter->layers[i].kind == TDI_ASE_GROUP ? pixels_in(painter->planes[i].area) : 0;
        if (parent >= 0)
            painter->planes[parent].area =
                tdi_area_join(painter->planes[parent].area, painter->planes[i].area);
    }
    *work += pixels_in(*painted) / 2;
    return true;
}

static bool equip(Painter *painter) {
    tdi_AseDocument *document = painter->document;
    painter->planes = allocate(painter, (size_t)document->layers.count, sizeof(Plane));
    painter->turns = allocate(painter, (size_t)document->layers.count, sizeof(Turn));
    painter->row = allocate(painter, (size_t)document->sheet.width, sizeof(tdi_AsePixel));
    if (!painter->planes || !painter->turns || !painter->row)
        return false;
    tdi_AseTileset *tilesets = document->tilesets.items;
    for (int i = 0; i < document->layers.count; i++) {
        const tdi_AseLayer *layer = &painter->layers[i];
        Plane *plane = &painter->planes[i];
        *plane = (Plane){.is_shown = layer->is_visible && !layer->is_reference &&
                                     (layer->parent < 0 || painter->planes[layer->parent].is_shown)};
        for (int set = 0; layer->kind == TDI_ASE_TILEMAP && set < document->tilesets.count; set++)
            if (tilesets[set].id == layer->tileset)
                plane->tileset = &tilesets[set];
    }
    return true;
}

// Before anything is inflated, so that a bomb is refused at once.
static bool check_work(Painter *painter) {
    const tdi_AseDocument *document = painter->document;
    int64_t work = 0;
    tdi_Area painted;
    for (int i = 0; i < document->frames.count; i++)
        if (!lay_out(painter, td_array_at(&document->frames, i), &painted, &work))
            return td_error_set("frame %d: %s", i + 1, td_error());
    const tdi_AseTileset *tilesets = document->tilesets.items;
    for (int i = 0; i < document->tilesets.count; i++) {
        uint64_t pixels = (uint64_t)tilesets[i].width * (uint64_t)tilesets[i].height * tilesets[i].count;
        work += pixels <= TDI_MAX_IMAGE_PIXELS ? (int64_t)pixels : 0;
    }
    return work <= TDI_ASE_MAX_WORK ||
           td_error_set("its frames take %" PRId64 " pixels to paint; expected at most %d", work,
                        TDI_ASE_MAX_WORK);
}

static bool paint_frame(Painter *painter, int index) {
    tdi_AseDocument *document = painter->document;
    tdi_Area painted;
    return lay_out(painter, td_array_at(&document->frames, index), &painted, &(int64_t){0}) &&
           fill(painter, 0, painted, paper_colour(painter)) &&
           paint_layers(painter, 0, document->layers.count, 0, painter->turns) &&
           tdi_sheet_set_picture(&document->sheet, index, (const uint8_t *)painter->canvases[0],
                                 document->sheet.width, painted);
}

bool tdi_ase_compose(tdi_AseDocument *document) {
    Painter painter = {document, document->layers.items, .inflated = td_array(document->sheet.arena, 1)};
    if (!equip(&painter) || !check_work(&painter))
        return false;
    for (int i = 0; i < document->frames.count; i++)
        if (!paint_frame(&painter, i))
            return td_error_set("frame %d: %s", i + 1, td_error());
    return true;
}
