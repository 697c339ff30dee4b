// TMX, TSX and TX files as nodes.
#include "host/import/tiled/syntax.h"

#include <expat.h>

#define PIECE_SIZE (8 << 20) // Expat copies what it is given
#define MAX_ATTRIBUTES 256
#define ROOM_FOR_ROOT 16384 // bytes, in which a file must show that it is Tiled's

typedef enum Role {
    ITEM,   // of the list `key` of its parent
    LAYER,  // an item of "layers" whose type is `key`
    MEMBER, // the record `key` of its parent
    MERGED, // its attributes and children are its parent's
    MARK,   // it sets `key` of its parent
    POINTS,
    CELL,
} Role;

typedef struct Element {
    const char *name, *parents;
    Role role;
    const char *key;
    const char *text_key; // where its character data goes, if anywhere
} Element;

static const Element elements[] = {
    {"tile", " data chunk ", CELL},
    {"object", " objectgroup ", ITEM, "objects"},
    {"properties", NULL, MERGED},
    {"property", " properties ", ITEM, "properties", "value"},
    {"item", " property item ", ITEM, "items", "value"},
    {"chunk", " data ", ITEM, "chunks", "data"},
    {"data", " layer image ", MERGED, NULL, "data"},
    {"tileset", " map ", ITEM, "tilesets"},
    {"tileset", " template ", MEMBER, "tileset"},
    {"object", " template ", MEMBER, "object"},
    {"layer", " map group ", LAYER, "tilelayer"},
    {"objectgroup", " map group ", LAYER, "objectgroup"},
    {"imagelayer", " map group ", LAYER, "imagelayer"},
    {"group", " map group ", LAYER, "group"},
    {"image", " tileset tile imagelayer ", MERGED},
    {"tileoffset", " tileset ", MEMBER, "tileoffset"},
    {"grid", " tileset ", MEMBER, "grid"},
    {"tile", " tileset ", ITEM, "tiles"},
    {"objectgroup", " tile ", MEMBER, "objectgroup"},
    {"animation", " tile ", MERGED},
    {"frame", " animation ", ITEM, "animation"},
    {"ellipse", " object ", MARK, "ellipse"},
    {"capsule", " object ", MARK, "capsule"},
    {"point", " object ", MARK, "point"},
    {"polygon", " object ", POINTS, "polygon"},
    {"polyline", " object ", POINTS, "polyline"},
    {"text", " object ", MEMBER, "text", "text"},
};

static const Element roots[] = {{"map"}, {"tileset"}, {"template"}};

typedef struct Open {
    const Element *element;
    tdi_Node *node;
    char *text; // where its character data starts; null if none is kept
    int line;
    bool has_cells;
} Open;

typedef struct Reader {
    td_Allocator *arena;
    const char *file;
    XML_Parser parser;
    Open open[TDI_MAX_TREE_DEPTH];
    int depth;
    int skipped_depth; // inside an element that means nothing to us
    char *text_end;    // in a block with room for all the file's character data
    tdi_Node *root;
    bool failed;
} Reader;

static tdi_Origin here(const Reader *reader) {
    return (tdi_Origin){reader->file, (int)XML_GetCurrentLineNumber(reader->parser)};
}

static void stop(Reader *reader) {
    tdi_origin_blame(here(reader));
    reader->failed = true;
    XML_StopParser(reader->parser, XML_FALSE);
}

static bool is_among(const char *name, const char *names) {
    size_t length = strlen(name);
    for (const char *at = names; (at = strstr(at, name)); at += length)
        if (at[-1] == ' ' && at[length] == ' ')
            return true;
    return false;
}

static const Element *find_element(const char *name, const char *parent) {
    for (size_t i = 0; i < sizeof elements / sizeof *elements; i++)
        if (strcmp(elements[i].name, name) == 0 &&
            (!elements[i].parents || is_among(parent, elements[i].parents)))
            return &elements[i];
    return NULL;
}

static const char *attribute(const char **attributes, const char *name, const char *otherwise) {
    for (; *attributes; attributes += 2)
        if (strcmp(attributes[0], name) == 0)
            return attributes[1];
    return otherwise;
}

static const char *image_key(const char *name) {
    static const char *const keys[] = {
        "source", "image", "width", "imagewidth", "height", "imageheight", "trans", "transparentcolor", NULL};
    return attribute((const char **)keys, name, NULL);
}

static bool set_text(Reader *reader, tdi_Node *record, const char *key, const char *text) {
    return tdi_node_set(reader->arena, record, key, tdi_node_text(reader->arena, here(reader), text));
}

static bool add_attributes(Reader *reader, const Open *open, const char **attributes) {
    bool is_image = strcmp(open->element->name, "image") == 0;
    for (; *attributes; attributes += 2) {
        const char *key = is_image ? image_key(attributes[0]) : attributes[0];
        if (open->node->count >= MAX_ATTRIBUTES)
            return td_error_set("<%s> has more than %d attributes", open->element->name, MAX_ATTRIBUTES);
        if (key && !set_text(reader, open->node, key, attributes[1]))
            return false;
    }
    return true;
}

static bool add_item(Reader *reader, tdi_Node *parent, const char *key, tdi_Node *item) {
    tdi_Node *list = tdi_node_get(parent, key);
    if (!list || list->kind != TD_DATA_LIST) {
        list = tdi_node(reader->arena, here(reader), TD_DATA_LIST);
        if (!tdi_node_set(reader->arena, parent, key, list))
            return false;
    }
    return tdi_node_push(reader->arena, list, item);
}

static bool add_coordinate(Reader *reader, tdi_Node *point, const char *key, const char **at) {
    double value;
    return tdi_parse_f64(at, &value) &&
           tdi_node_append(reader->arena, point, key, tdi_node_number(reader->arena, here(reader), value));
}

static bool add_points(Reader *reader, tdi_Node *object, const char *key, const char *text) {
    tdi_Node *list = tdi_node(reader->arena, here(reader), TD_DATA_LIST);
    for (const char *at = text; *(at += strspn(at, " "));) {
        const char *start = at;
        tdi_Node *point = tdi_node(reader->arena, here(reader), TD_DATA_RECORD);
        if (!tdi_node_push(reader->arena, list, point))
            return false;
        char shown[TDI_DESCRIPTION_SIZE];
        if (!add_coordinate(reader, point, "x", &at) || *at++ != ',' ||
            !add_coordinate(reader, point, "y", &at))
            return td_error_set("the points of <%s> have %s; expected pairs such as \"0,0 16,8\"", key,
                                tdi_describe_text(start, shown));
    }
    return tdi_node_set(reader->arena, object, key, list);
}

// The lines between the cells are kept as character data, so a later message has the right one.
static bool add_cell(Reader *reader, Open *holder, const char *number) {
    if (!holder->text)
        return td_error_set("<tile> follows <chunk>; expected it inside one");
    if (holder->has_cells)
        *reader->text_end++ = ',';
    holder->has_cells = true;
    size_t length = strlen(number);
    memcpy(reader->text_end, number, length);
    reader->text_end += length;
    return true;
}

static bool open_root(Reader *reader, const char *name, const char **attributes) {
    for (size_t i = 0; i < sizeof roots / sizeof *roots; i++) {
        if (strcmp(roots[i].name, name) != 0)
            continue;
        reader->root = tdi_node(reader->arena, here(reader), TD_DATA_RECORD);
        reader->open[reader->depth++] = (Open){&roots[i], reader->root};
        return reader->root && add_attributes(reader, reader->open, attributes) &&
               set_text(reader, reader->root, "type", name);
    }
    return td_error_set("the file starts with <%.60s>; expected <map>, <tileset> or <template>", name);
}

static bool open_holder(Reader *reader, const Element *element, const char **attributes) {
    if (reader->depth == TDI_MAX_TREE_DEPTH)
        return td_error_set("elements are nested more than %d deep", TDI_MAX_TREE_DEPTH);
    Open *open = &reader->open[reader->depth++], *parent = open - 1;
    parent->text = NULL;
    *open =
        (Open){element,
               element->role == MERGED ? parent->node : tdi_node(reader->arena, here(reader), TD_DATA_RECORD),
               element->text_key ? reader->text_end : NULL, here(reader).line};
    if (!open->node || !add_attributes(reader, open, attributes))
        return false;
    if (element->role == LAYER)
        return set_text(reader, open->node, "type", element->key) &&
               add_item(reader, parent->node, "layers", open->node);
    if (element->role == ITEM)
        return add_item(reader, parent->node, element->key, open->node);
    return element->role == MERGED || tdi_node_set(reader->arena, parent->node, element->key, open->node);
}

static bool open_element(Reader *reader, const char *name, const char **attributes) {
    Open *parent = &reader->open[reader->depth - 1];
    const Element *element = find_element(name, parent->element->name);
    if (element && element->role <= MERGED)
        return open_holder(reader, element, attributes);
    reader->skipped_depth = 1;
    if (!element)
        return true;
    if (element->role == CELL)
        return add_cell(reader, parent, attribute(attributes, "gid", "0"));
    if (element->role == POINTS)
        return add_points(reader, parent->node, element->key, attribute(attributes, "points", ""));
    return set_text(reader, parent->node, element->key, "1");
}

static void XMLCALL on_start(void *user, const char *name, const char **attributes) {
    Reader *reader = user;
    if (reader->failed)
        return;
    if (reader->skipped_depth) {
        if (++reader->skipped_depth <= TDI_MAX_TREE_DEPTH)
            return;
        td_error_set("elements are nested more than %d deep", TDI_MAX_TREE_DEPTH);
        stop(reader);
    } else if (!(reader->depth ? open_element : open_root)(reader, name, attributes)) {
        stop(reader);
    }
}

static void XMLCALL on_end(void *user, const char *name) {
    (void)name;
    Reader *reader = user;
    if (reader->failed)
        return;
    if (reader->skipped_depth) {
        reader->skipped_depth--;
        return;
    }
    const Open *open = &reader->open[--reader->depth];
    if (!open->text || open->text == reader->text_end || tdi_node_get(open->node, open->element->text_key))
        return;
    *reader->text_end++ = '\0';
    tdi_Node *text = tdi_node(reader->arena, (tdi_Origin){reader->file, open->line}, TD_DATA_TEXT);
    if (tdi_node_append(reader->arena, open->node, open->element->text_key, text))
        text->text = open->text;
    else
        stop(reader);
}

static void XMLCALL on_text(void *user, const char *text, int length) {
    Reader *reader = user;
    if (reader->failed || reader->skipped_depth || !reader->depth || !reader->open[reader->depth - 1].text)
        return;
    memcpy(reader->text_end, text, (size_t)length);
    reader->text_end += length;
}

// Old maps name a DTD, which is never read. Without declarations nothing can expand.
static void XMLCALL on_doctype(void *user, const char *name, const char *system, const char *public,
                               int has_declarations) {
    (void)name, (void)system, (void)public;
    if (!has_declarations)
        return;
    td_error_set("the DOCTYPE declares entities or the like, which Tiled never writes; remove it");
    stop(user);
}

static bool parse(Reader *reader, const tdi_Input *input) {
    size_t done = 0;
    do {
        size_t size = input->size - done < PIECE_SIZE ? input->size - done : PIECE_SIZE;
        if (XML_Parse(reader->parser, (const char *)input->bytes + done, (int)size,
                      done + size == input->size) != XML_STATUS_OK)
            return !reader->failed &&
                   td_error_set("%s:%d: the XML is broken: %s", reader->file, here(reader).line,
                                XML_ErrorString(XML_GetErrorCode(reader->parser)));
        done += size;
    } while (done < input->size);
    return true;
}

tdi_Node *tdi_tiled_parse_xml(td_Allocator *arena, const tdi_Input *input) {
    // As UTF-8, text in Latin-1 may be twice as long.
    Reader reader = {arena, input->path, .text_end = td_allocate(arena, 2 * input->size + 1, 1)};
    if (!reader.text_end || !(reader.parser = XML_ParserCreate(NULL))) {
        td_error_set("%s: out of memory", input->path);
        return NULL;
    }
    XML_SetUserData(reader.parser, &reader);
    XML_SetElementHandler(reader.parser, on_start, on_end);
    XML_SetCharacterDataHandler(reader.parser, on_text);
    XML_SetStartDoctypeDeclHandler(reader.parser, on_doctype);
    bool parsed = parse(&reader, input);
    XML_ParserFree(reader.parser);
    return parsed ? reader.root : NULL;
}

typedef struct Verdict {
    XML_Parser parser;
    bool is_tiled;
} Verdict;

static void XMLCALL judge_root(void *user, const char *name, const char **attributes) {
    Verdict *verdict = user;
    verdict->is_tiled = (strcmp(name, "map") == 0 || strcmp(name, "tileset") == 0) &&
                        attribute(attributes, "tilewidth", NULL);
    XML_StopParser(verdict->parser, XML_FALSE);
}

bool tdi_tiled_xml_is_map_or_tileset(const tdi_Input *input) {
    Verdict verdict = {XML_ParserCreate(NULL)};
    if (!verdict.parser)
        return false;
    XML_SetUserData(verdict.parser, &verdict);
    XML_SetStartElementHandler(verdict.parser, judge_root);
    XML_Parse(verdict.parser, (const char *)input->bytes,
              (int)(input->size < ROOM_FOR_ROOT ? input->size : ROOM_FOR_ROOT), false);
    XML_ParserFree(verdict.parser);
    return verdict.is_tiled;
}
