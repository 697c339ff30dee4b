#include "view/text/pen.h"

#include "base/core/assert.h"
#include "base/core/text.h"
#include "tandem/maths.h"

#include <math.h>
#include <string.h>

#define CURVE_PIECES 12
#define MAX_STROKES 192
// How far a quarter turn's handles reach. A circle's is 0.552; a little more opens the bowls.
#define FULLNESS 0.585f
#define DOT_WEIGHT 1.3f

typedef struct Stroke {
    td_Vec2 from, to;
    float radius;
} Stroke;

// One glyph on its way from the font's grid to strokes in pixels.
typedef struct Tracing {
    const tdi_Pen *pen;
    float left, x_scale;
    float top, top_pixels; // the height that is fitted to the pixels: that of a small letter or a capital
    td_Vec2 offset;        // on the grid, for accents
    Stroke strokes[MAX_STROKES];
    int count;
} Tracing;

tdi_Pen tdi_pen_make(int size, bool bold) {
    float height = (float)size, capital = td_maxf(roundf(0.56f * height), 1);
    float width = bold ? td_maxf(0.1f * height, 1.5f) : td_maxf(0.06f * height, 1.1f);
    return (tdi_Pen){
        .size = size,
        .bold = bold,
        .baseline = (int)roundf(0.78f * height),
        .unit = 0.037f * height,
        .width = td_minf(width, capital / 4),
        .capital = capital,
        .small = roundf(0.76f * capital),
    };
}

static float side_space(const tdi_Pen *pen, char side) {
    return pen->unit * (side == '|' ? 1.55f : side == '(' ? 1.15f : 0.55f);
}

static float ink_width(const tdi_Pen *pen, const tdi_FontGlyph *glyph) {
    return td_maxf(roundf(glyph->width * pen->unit + pen->width), 1);
}

static float left_space(const tdi_Pen *pen, const tdi_FontGlyph *glyph) {
    return roundf(side_space(pen, glyph->sides[0]));
}

int tdi_pen_advance(const tdi_Pen *pen, const tdi_FontGlyph *glyph) {
    float spaces = roundf(side_space(pen, glyph->sides[0]) + side_space(pen, glyph->sides[1]));
    return (int)(ink_width(pen, glyph) + td_maxf(spaces, 1));
}

// Pixels above the baseline. The bottom, middle and top strokes are fitted, and the rest follows in between.
static float fit_height(const Tracing *tracing, float y) {
    const tdi_Pen *pen = tracing->pen;
    float half = pen->width / 2, top = tracing->top_pixels - half;
    float middle = roundf(tracing->top_pixels / 2 - half) + half, rise = tracing->top / 2;
    if (y < 0)
        return half + y * pen->unit;
    if (y > tracing->top)
        return top + (y - tracing->top) * pen->unit;
    return y < rise ? td_lerpf(half, middle, y / rise) : td_lerpf(middle, top, y / rise - 1);
}

static td_Vec2 read_point(const Tracing *tracing, const char **path) {
    td_Vec2 point = {0, 0};
    bool read = tdi_parse_f32(path, &point.x) && *(*path)++ == ' ' && tdi_parse_f32(path, &point.y);
    TD_ASSERT(read);
    point = td_vec2_add(point, tracing->offset);
    return td_vec2(tracing->left + point.x * tracing->x_scale,
                   (float)tracing->pen->baseline - fit_height(tracing, point.y));
}

static void add_stroke(Tracing *tracing, td_Vec2 from, td_Vec2 to, float weight) {
    TD_ASSERT(tracing->count < MAX_STROKES);
    tracing->strokes[tracing->count++] = (Stroke){from, to, weight * tracing->pen->width / 2};
}

// A cubic Bézier curve whose handles reach `pull` of the way from its ends to `corner`.
static void add_curve(Tracing *tracing, td_Vec2 from, td_Vec2 corner, td_Vec2 to, float pull) {
    td_Vec2 last = from;
    for (int piece = 1; piece <= CURVE_PIECES; piece++) {
        td_Vec2 points[] = {from, td_vec2_lerp(from, corner, pull), td_vec2_lerp(to, corner, pull), to};
        for (int level = 3; level > 0; level--)
            for (int i = 0; i < level; i++)
                points[i] = td_vec2_lerp(points[i], points[i + 1], (float)piece / CURVE_PIECES);
        add_stroke(tracing, last, points[0], 1);
        last = points[0];
    }
}

static void trace(Tracing *tracing, const char *path, bool with_dots) {
    td_Vec2 at = {0, 0};
    while (*path) {
        char command = *path++;
        td_Vec2 to = read_point(tracing, &path);
        if (command == 'L') {
            add_stroke(tracing, at, to, 1);
        } else if (command == 'H' || command == 'V') {
            add_curve(tracing, at, command == 'H' ? td_vec2(to.x, at.y) : td_vec2(at.x, to.y), to, FULLNESS);
        } else if (command == 'Q') {
            td_Vec2 corner = to;
            path++;
            to = read_point(tracing, &path);
            add_curve(tracing, at, corner, to, 2.0f / 3);
        } else if (command == 'D' && with_dots) {
            add_stroke(tracing, to, to, DOT_WEIGHT);
        }
        at = to;
    }
}

// The pixels that the strokes touch.
static tdi_GlyphBox bounds(const Stroke *strokes, int count) {
    td_Vec2 low = {INFINITY, INFINITY}, high = {-INFINITY, -INFINITY};
    for (const Stroke *stroke = strokes; stroke < strokes + count; stroke++) {
        td_Vec2 reach = {stroke->radius, stroke->radius};
        low = td_vec2_min(low, td_vec2_sub(td_vec2_min(stroke->from, stroke->to), reach));
        high = td_vec2_max(high, td_vec2_add(td_vec2_max(stroke->from, stroke->to), reach));
    }
    int left = (int)floorf(low.x), top = (int)floorf(low.y);
    return (tdi_GlyphBox){left, top, (int)ceilf(high.x) - left, (int)ceilf(high.y) - top};
}

static void ink_stroke(const Stroke *stroke, tdi_GlyphBox box, uint8_t *coverage) {
    tdi_GlyphBox near = bounds(stroke, 1);
    td_Vec2 along = td_vec2_sub(stroke->to, stroke->from);
    float length_squared = td_maxf(td_vec2_length_squared(along), 1e-12f);
    for (int y = near.top; y < near.top + near.height; y++) {
        for (int x = near.left; x < near.left + near.width; x++) {
            td_Vec2 pixel = td_vec2_sub(td_vec2((float)x + 0.5f, (float)y + 0.5f), stroke->from);
            float nearest = td_clampf(td_vec2_dot(pixel, along) / length_squared, 0, 1);
            float distance = td_vec2_distance(pixel, td_vec2_scale(along, nearest));
            uint8_t ink = (uint8_t)(255 * td_clampf(stroke->radius + 0.5f - distance, 0, 1) + 0.5f);
            uint8_t *cell = &coverage[(y - box.top) * box.width + x - box.left];
            *cell = ink > *cell ? ink : *cell;
        }
    }
}

tdi_GlyphBox tdi_pen_draw(const tdi_Pen *pen, tdi_FontCharacter character,
                          uint8_t coverage[TDI_PEN_MAX_SIDE * TDI_PEN_MAX_SIDE]) {
    const tdi_FontGlyph *glyph = character.glyph;
    bool small = (glyph->code >= 'a' && glyph->code <= 'z') || glyph->code == '-' || glyph->code == U'µ' ||
                 glyph->code == U'æ' || glyph->code == U'ø' || glyph->code == U'–' || glyph->code == U'—';
    Tracing tracing = {
        .pen = pen,
        .left = left_space(pen, glyph) + pen->width / 2,
        .x_scale = glyph->width > 0 ? (ink_width(pen, glyph) - pen->width) / glyph->width : pen->unit,
        .top = small ? TDI_FONT_SMALL : TDI_FONT_CAPITAL,
        .top_pixels = small ? pen->small : pen->capital,
    };
    trace(&tracing, glyph->path, !character.accent);
    if (character.accent) {
        bool below = glyph->code == 'C';
        tracing.offset = td_vec2(glyph->width / 2, below ? 0 : tracing.top - TDI_FONT_SMALL);
        trace(&tracing, character.accent, true);
    }
    if (tracing.count == 0)
        return (tdi_GlyphBox){0};

    // A blank pixel all round keeps the edges soft when the glyph is magnified.
    tdi_GlyphBox box = bounds(tracing.strokes, tracing.count);
    box = (tdi_GlyphBox){box.left - 1, box.top - 1, box.width + 2, box.height + 2};
    TD_ASSERT(box.width <= TDI_PEN_MAX_SIDE && box.height <= TDI_PEN_MAX_SIDE);
    memset(coverage, 0, (size_t)box.width * box.height);
    for (int i = 0; i < tracing.count; i++)
        ink_stroke(&tracing.strokes[i], box, coverage);
    return box;
}
