// The header, the frames and their chunks, as Aseprite's docs/ase-file-specs.md describes them.
#include "host/import/aseprite/document.h"

#define FILE_MAGIC 0xa5e0
#define FRAME_MAGIC 0xf1fa
#define HEADER_SIZE 128
#define USUAL_MILLISECONDS 100
#define MAX_LAYER_PATH 4096

enum {
    HEADER_HAS_OPACITY = 1,
    HEADER_COMPOSES_GROUPS = 2
};
enum {
    LAYER_VISIBLE = 1,
    LAYER_BACKGROUND = 8,
    LAYER_REFERENCE = 64
};
enum {
    CEL_RAW,
    CEL_LINKED,
    CEL_COMPRESSED,
    CEL_TILES
};
enum {
    TILESET_EXTERNAL = 1,
    TILESET_EMBEDDED = 2,
    TILESET_EMPTY_ZERO = 4
};

enum {
    CHUNK_PALETTE_8_BIT = 0x0004,
    CHUNK_PALETTE_6_BIT = 0x0011,
    CHUNK_LAYER = 0x2004,
    CHUNK_CEL = 0x2005,
    CHUNK_PROFILE = 0x2007,
    CHUNK_TAGS = 0x2018,
    CHUNK_PALETTE = 0x2019,
    CHUNK_USER_DATA = 0x2020,
    CHUNK_SLICE = 0x2022,
    CHUNK_TILESET = 0x2023,
};

typedef struct Reader {
    tdi_AseDocument *document;
    td_Allocator *arena;
    bool has_opacity, has_new_palette, has_old_palette, has_profile;
    int frame;
    tdi_AsePalette *palette;
    int palette_frame; // that made it
    tdi_Node **owner;  // of the next user data; may be null
    int next_tag;      // that gets user data without an owner, if there is such a tag
} Reader;

static bool read_header(Reader *reader, tdi_AseBytes *file) {
    tdi_AseDocument *document = reader->document;
    tdi_AseBytes header = tdi_ase_take(file, HEADER_SIZE);
    tdi_ase_take(&header, 4);
    if (tdi_ase_word(&header) != FILE_MAGIC)
        return td_error_set("it does not start with the header of an Aseprite file");
    int frames = tdi_ase_word(&header), width = tdi_ase_word(&header), height = tdi_ase_word(&header);
    int depth = tdi_ase_word(&header);
    uint32_t flags = tdi_ase_dword(&header);
    int milliseconds = tdi_ase_word(&header);
    tdi_ase_take(&header, 8);
    document->transparent_index = tdi_ase_byte(&header);
    if (frames < 1 || frames > TDI_MAX_SHEET_FRAMES)
        return td_error_set("it has %d frames; expected 1 to %d", frames, TDI_MAX_SHEET_FRAMES);
    if (!width || !height || width > TDI_MAX_IMAGE_SIDE || height > TDI_MAX_IMAGE_SIDE ||
        width * height > TDI_MAX_IMAGE_PIXELS)
        return td_error_set("it is %d by %d pixels; expected sides of 1 to %d, and at most %d pixels", width,
                            height, TDI_MAX_IMAGE_SIDE, TDI_MAX_IMAGE_PIXELS);
    if (depth != 8 && depth != 16 && depth != 32)
        return td_error_set("it has %d bits a pixel; expected 8, 16 or 32", depth);
    document->sheet.width = width;
    document->sheet.height = height;
    document->pixel_size = depth / 8;
    document->composes_groups = flags & HEADER_COMPOSES_GROUPS;
    reader->has_opacity = flags & HEADER_HAS_OPACITY;
    for (int i = 0; i < frames; i++)
        if (!td_array_push(&document->sheet.frames,
                           &(tdi_DraftFrame){milliseconds ? milliseconds : USUAL_MILLISECONDS}))
            return false;
    return td_array_resize(&document->frames, frames);
}

// Earlier frames keep the palette that they had.
static bool renew_palette(Reader *reader) {
    if (reader->palette && reader->palette_frame == reader->frame)
        return true;
    tdi_AsePalette *palette = td_allocate(reader->arena, sizeof *palette, _Alignof(tdi_AsePalette));
    if (!palette)
        return false;
    *palette = reader->palette ? *reader->palette : (tdi_AsePalette){0};
    reader->palette = palette;
    reader->palette_frame = reader->frame;
    return true;
}

static void set_colour(Reader *reader, uint32_t index, tdi_AsePixel colour) {
    if (index < TD_COUNT(reader->palette->colours))
        reader->palette->colours[index] = colour;
}

static bool read_old_palette(Reader *reader, tdi_AseBytes *chunk, bool has_6_bits) {
    if (!renew_palette(reader))
        return false;
    uint32_t index = 0;
    for (int packets = tdi_ase_word(chunk); packets && !chunk->ran_out; packets--) {
        index += (uint32_t)tdi_ase_byte(chunk);
        for (int count = (tdi_ase_byte(chunk) + 255) % 256 + 1; count; count--) {
            tdi_AsePixel colour = {.alpha = 255};
            for (int i = 0; i < 3; i++) {
                int level = tdi_ase_byte(chunk);
                colour.rgb[i] = (uint8_t)(has_6_bits ? level << 2 | level >> 4 : level);
            }
            set_colour(reader, index++, colour);
        }
    }
    return true;
}

static bool read_palette(Reader *reader, tdi_AseBytes *chunk) {
    if (!renew_palette(reader))
        return false;
    reader->has_new_palette = true;
    uint32_t size = tdi_ase_dword(chunk), first = tdi_ase_dword(chunk), last = tdi_ase_dword(chunk);
    tdi_ase_take(chunk, 8);
    for (uint32_t index = size; size && index < TD_COUNT(reader->palette->colours); index++)
        set_colour(reader, index, (tdi_AsePixel){0});
    for (int64_t index = first; index <= (int32_t)last && !chunk->ran_out; index++) {
        bool has_name = tdi_ase_word(chunk) & 1;
        uint32_t bits = tdi_ase_dword(chunk);
        set_colour(reader, (uint32_t)index, (tdi_AsePixel){{bits, bits >> 8, bits >> 16}, bits >> 24});
        if (has_name)
            tdi_ase_take(chunk, (size_t)tdi_ase_word(chunk));
    }
    return true;
}

static bool place_layer(Reader *reader, tdi_AseLayer *layer) {
    td_Array *all = &reader->document->layers;
    tdi_AseLayer *layers = all->items;
    if (all->count == TDI_MAX_SHEET_NAMES)
        return td_error_set("there are more than %d layers", TDI_MAX_SHEET_NAMES);
    int parent = all->count - 1;
    while (parent >= 0 && layers[parent].level >= layer->level)
        parent = layers[parent].parent;
    if (layer->level > TDI_ASE_MAX_DEPTH)
        return td_error_set("groups are nested %d deep; expected at most %d", layer->level,
                            TDI_ASE_MAX_DEPTH);
    if (layer->level && (parent < 0 || layers[parent].kind != TDI_ASE_GROUP))
        return td_error_set("layer %d is inside another, but follows no group", all->count + 1);
    tdi_TextBuilder path = {reader->arena};
    tdi_text_printf(&path, "%.*s%s%s", MAX_LAYER_PATH, parent < 0 ? "" : layers[parent].path,
                    parent < 0 ? "" : "/", layer->name);
    layer->path = tdi_text_string(&path);
    layer->parent = parent;
    layer->end = all->count + 1;
    for (; parent >= 0; parent = layers[parent].parent)
        layers[parent].end = layer->end;
    tdi_AseLayer *kept = path.failed ? NULL : td_array_push(all, layer);
    reader->owner = kept ? &kept->data : NULL;
    return kept;
}

static bool read_layer(Reader *reader, tdi_AseBytes *chunk) {
    int flags = tdi_ase_word(chunk), kind = tdi_ase_word(chunk), level = tdi_ase_word(chunk);
    tdi_ase_take(chunk, 4);
    int blend = tdi_ase_word(chunk), opacity = tdi_ase_byte(chunk);
    tdi_ase_take(chunk, 3);
    bool is_plain = flags & LAYER_BACKGROUND || (kind == TDI_ASE_GROUP && !reader->document->composes_groups);
    if (!is_plain && blend >= TDI_ASE_BLENDS)
        return td_error_set("a layer's blend mode is %d; expected 0 to %d", blend, TDI_ASE_BLENDS - 1);
    tdi_AseLayer layer = {.name = tdi_ase_text(chunk, reader->arena),
                          .kind = kind,
                          .level = level,
                          .is_visible = flags & LAYER_VISIBLE,
                          .is_background = flags & LAYER_BACKGROUND,
                          .is_reference = flags & LAYER_REFERENCE,
                          .blend = is_plain ? TDI_ASE_NORMAL : (tdi_AseBlend)blend,
                          .opacity = is_plain || !reader->has_opacity ? 255 : opacity};
    layer.tileset = kind == TDI_ASE_TILEMAP ? tdi_ase_dword(chunk) : 0;
    return layer.name && place_layer(reader, &layer);
}

// Where the frame has the layer's cel, or would have it.
static int seek_cel(const tdi_AseDocument *document, int frame, int layer, bool *found) {
    const tdi_AseFrame *holder = td_array_at(&document->frames, frame);
    const tdi_AseCel *cels = document->cels.items;
    int low = holder->first_cel, end = low + holder->cel_count;
    for (int high = end; low < high;) {
        int middle = (low + high) / 2;
        if (cels[middle].layer < layer)
            low = middle + 1;
        else
            high = middle;
    }
    *found = low < end && cels[low].layer == layer;
    return low;
}

// A link to nothing is an empty cel.
static void follow_link(const Reader *reader, tdi_AseCel *cel, int frame) {
    bool found = false;
    int index = frame < reader->frame ? seek_cel(reader->document, frame, cel->layer, &found) : 0;
    if (!found)
        return;
    const tdi_AseCel *original = td_array_at(&reader->document->cels, index);
    cel->image = original->image;
    cel->data = original->data;
}

static bool read_image(tdi_AseBytes *chunk, int kind, tdi_AseImage *image) {
    image->width = tdi_ase_word(chunk);
    image->height = tdi_ase_word(chunk);
    image->is_compressed = kind != CEL_RAW;
    if (kind == CEL_TILES) {
        int bits = tdi_ase_word(chunk);
        if (bits != 8 && bits != 16 && bits != 32)
            return td_error_set("a tile map has %d bits a tile; expected 8, 16 or 32", bits);
        image->tile_size = bits / 8;
        image->number_mask = tdi_ase_dword(chunk);
        image->flip_x_mask = tdi_ase_dword(chunk);
        image->flip_y_mask = tdi_ase_dword(chunk);
        image->diagonal_mask = tdi_ase_dword(chunk);
        tdi_ase_take(chunk, 10);
    }
    image->bytes = *chunk;
    return true;
}

static bool read_cel(Reader *reader, tdi_AseBytes *chunk) {
    tdi_AseDocument *document = reader->document;
    tdi_AseCel cel = {tdi_ase_word(chunk)};
    cel.x = (int16_t)tdi_ase_word(chunk);
    cel.y = (int16_t)tdi_ase_word(chunk);
    cel.opacity = tdi_ase_byte(chunk);
    int kind = tdi_ase_word(chunk);
    cel.z = (int16_t)tdi_ase_word(chunk);
    tdi_ase_take(chunk, 5);
    if (cel.layer >= document->layers.count)
        return td_error_set("a cel is on layer %d, but there are %d", cel.layer + 1, document->layers.count);
    if (kind > CEL_TILES)
        return td_error_set("a cel's type is %d; expected 0 to %d", kind, CEL_TILES);
    if (kind == CEL_LINKED)
        follow_link(reader, &cel, tdi_ase_word(chunk));
    else if (!read_image(chunk, kind, &cel.image))
        return false;
    bool is_repeated;
    int index = seek_cel(document, reader->frame, cel.layer, &is_repeated);
    if (is_repeated)
        return td_error_set("layer %d has two cels", cel.layer + 1);
    tdi_AseCel *kept = td_array_insert(&document->cels, index, &cel);
    reader->owner = kept ? &kept->data : NULL;
    ((tdi_AseFrame *)td_array_at(&document->frames, reader->frame))->cel_count++;
    return kept;
}

static bool read_tileset(Reader *reader, tdi_AseBytes *chunk) {
    tdi_AseTileset tileset = {tdi_ase_dword(chunk)};
    uint32_t flags = tdi_ase_dword(chunk);
    tileset.count = tdi_ase_dword(chunk);
    tileset.width = tdi_ase_word(chunk);
    tileset.height = tdi_ase_word(chunk);
    tileset.is_embedded = flags & TILESET_EMBEDDED;
    tileset.has_empty_zero = flags & TILESET_EMPTY_ZERO;
    tdi_ase_take(chunk, 16);
    tdi_ase_take(chunk, (size_t)tdi_ase_word(chunk) + (flags & TILESET_EXTERNAL ? 8 : 0));
    tileset.bytes = tdi_ase_take(chunk, tileset.is_embedded ? tdi_ase_dword(chunk) : 0);
    if (reader->document->tilesets.count == TDI_MAX_SHEET_NAMES)
        return td_error_set("there are more than %d tilesets", TDI_MAX_SHEET_NAMES);
    reader->owner = NULL;
    return td_array_push(&reader->document->tilesets, &tileset);
}

static bool read_user_data(Reader *reader, tdi_AseBytes *chunk) {
    td_Array *tags = &reader->document->sheet.tags;
    tdi_Node **owner = reader->owner;
    reader->owner = NULL;
    if (!owner && reader->next_tag < tags->count)
        owner = &((tdi_DraftTag *)td_array_at(tags, reader->next_tag++))->data;
    return !owner || tdi_ase_user_data(reader->document, chunk, owner);
}

static bool read_slice(Reader *reader, tdi_AseBytes *chunk) {
    td_Array *slices = &reader->document->sheet.slices;
    if (!tdi_ase_slice(&reader->document->sheet, chunk))
        return false;
    reader->owner = &((tdi_DraftSlice *)td_array_at(slices, slices->count - 1))->data;
    return true;
}

static bool read_chunk(Reader *reader, int type, tdi_AseBytes *chunk) {
    if (type != CHUNK_USER_DATA)
        reader->next_tag = reader->document->sheet.tags.count;
    switch (type) {
    case CHUNK_PALETTE_8_BIT:
    case CHUNK_PALETTE_6_BIT:
        reader->has_old_palette = true;
        return reader->has_new_palette || read_old_palette(reader, chunk, type == CHUNK_PALETTE_6_BIT);
    case CHUNK_PALETTE:
        return read_palette(reader, chunk);
    case CHUNK_PROFILE:
        reader->has_profile = true;
        return true;
    case CHUNK_LAYER:
        return read_layer(reader, chunk);
    case CHUNK_CEL:
        return read_cel(reader, chunk);
    case CHUNK_TILESET:
        return read_tileset(reader, chunk);
    case CHUNK_USER_DATA:
        return read_user_data(reader, chunk);
    case CHUNK_SLICE:
        return read_slice(reader, chunk);
    case CHUNK_TAGS:
        reader->owner = NULL;
        return tdi_ase_tags(&reader->document->sheet, chunk);
    default:
        return true;
    }
}

// A frame or a chunk, whose size counts the four bytes that hold it.
static tdi_AseBytes take_block(tdi_AseBytes *bytes) {
    return tdi_ase_take(bytes, (uint32_t)(tdi_ase_dword(bytes) - 4));
}

static bool read_frame(Reader *reader, tdi_AseBytes *file) {
    tdi_AseDocument *document = reader->document;
    tdi_AseBytes bytes = take_block(file);
    int magic = tdi_ase_word(&bytes), old_count = tdi_ase_word(&bytes), milliseconds = tdi_ase_word(&bytes);
    tdi_ase_take(&bytes, 2);
    uint32_t count = tdi_ase_dword(&bytes);
    if (bytes.ran_out)
        return td_error_set("the file is cut short");
    if (magic != FRAME_MAGIC)
        return td_error_set("its mark is 0x%04x; expected 0x%04x", magic, FRAME_MAGIC);
    if (milliseconds)
        ((tdi_DraftFrame *)td_array_at(&document->sheet.frames, reader->frame))->milliseconds = milliseconds;
    tdi_AseFrame *frame = td_array_at(&document->frames, reader->frame);
    *frame = (tdi_AseFrame){document->cels.count};
    for (count = count ? count : (uint32_t)old_count; count; count--) {
        tdi_AseBytes chunk = take_block(&bytes);
        int type = tdi_ase_word(&chunk);
        if (!chunk.ran_out && !read_chunk(reader, type, &chunk))
            return false;
        if (chunk.ran_out)
            return td_error_set("a chunk (of type 0x%04x) is cut short", type);
    }
    frame->palette = reader->palette;
    return true;
}

// A file does not say what wrote it, but since shortly before it mended two blend modes Aseprite has written
// a colour profile and only one form of the palette.
static void date_blend_modes(const Reader *reader) {
    if (reader->has_profile && reader->has_new_palette != reader->has_old_palette)
        return;
    tdi_AseLayer *layers = reader->document->layers.items;
    for (int i = 0; i < reader->document->layers.count; i++)
        if (layers[i].blend == TDI_ASE_HUE || layers[i].blend == TDI_ASE_SATURATION)
            layers[i].blend = layers[i].blend == TDI_ASE_HUE ? TDI_ASE_OLD_HUE : TDI_ASE_OLD_SATURATION;
}

bool tdi_ase_read(td_Allocator *arena, const tdi_Input *input, tdi_AseDocument *document) {
    *document = (tdi_AseDocument){.sheet = tdi_sheet_draft(arena, input->path),
                                  .layers = td_array(arena, sizeof(tdi_AseLayer)),
                                  .cels = td_array(arena, sizeof(tdi_AseCel)),
                                  .tilesets = td_array(arena, sizeof(tdi_AseTileset)),
                                  .frames = td_array(arena, sizeof(tdi_AseFrame))};
    Reader reader = {document, arena, .owner = &document->sheet.data};
    tdi_AseBytes file = {input->bytes, input->size};
    if (!read_header(&reader, &file) || !renew_palette(&reader))
        return false;
    for (; reader.frame < document->frames.count; reader.frame++)
        if (!read_frame(&reader, &file))
            return td_error_set("frame %d: %s", reader.frame + 1, td_error());
    date_blend_modes(&reader);
    return true;
}
