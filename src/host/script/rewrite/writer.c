#include "host/script/rewrite/writer.h"

#include <string.h>

#define MAX_QUOTED 60

static const char *const guard_names[TDI_GUARD_COUNT] = {
    [TDI_GUARD_SPEND] = "spend",     [TDI_GUARD_PLAIN] = "plain",         [TDI_GUARD_HELD] = "held",
    [TDI_GUARD_MODULO] = "modulo",   [TDI_GUARD_POWER] = "power",         [TDI_GUARD_STEP] = "step",
    [TDI_GUARD_LENGTH] = "length",   [TDI_GUARD_BUILT] = "built",         [TDI_GUARD_COUNTED] = "counted",
    [TDI_GUARD_RESULTS] = "results", [TDI_GUARD_FLAT] = "flat",           [TDI_GUARD_ANY_KEY] = "any_key",
    [TDI_GUARD_STORE] = "store",     [TDI_GUARD_IS_VECTOR] = "is_vector", [TDI_GUARD_WITH] = "with",
    [TDI_GUARD_PLACE] = "place",     [TDI_GUARD_GLOBAL] = "global",       [TDI_GUARD_UPVALUE] = "upvalue",
    [TDI_GUARD_SEALED] = "sealed",   [TDI_GUARD_RANGE] = "range",         [TDI_GUARD_FAIL] = "fail",
    [TDI_GUARD_KEY] = "key",         [TDI_GUARD_OPAQUE] = "opaque",
};

// Most pieces are a few bytes, for which a call into the builder would be most of the work.
static inline void put(tdi_LuaWriter *writer, const char *piece, size_t length) {
    tdi_TextBuilder *text = &writer->text;
    if (length >= text->capacity - text->length) {
        tdi_text_append_n(text, piece, length);
        return;
    }
    char *end = text->data + text->length;
    for (size_t i = 0; i < length; i++)
        end[i] = piece[i];
    end[length] = '\0';
    text->length += length;
}

static void put_text(tdi_LuaWriter *writer, const char *text) {
    put(writer, text, strlen(text));
}

static void put_number(tdi_LuaWriter *writer, int number) {
    if (number >= 10)
        put_number(writer, number / 10);
    put(writer, &"0123456789"[number % 10], 1);
}

static void put_token(tdi_LuaWriter *writer, int index) {
    const tdi_LuaToken *token = tdi_lua_token(writer->tree, index);
    put(writer, writer->tree->source + token->start, (size_t)(token->end - token->start));
}

static void put_quoted(tdi_LuaWriter *writer, const tdi_LuaNode *node) {
    put(writer, "\"", 1);
    int length = 0;
    for (int index = node->first; index <= node->last; index++) {
        const tdi_LuaToken *token = tdi_lua_token(writer->tree, index);
        if (index > node->first && token->start > token[-1].end)
            put(writer, " ", 1);
        for (int at = token->start; at < token->end; at++, length++) {
            unsigned char c = (unsigned char)writer->tree->source[at];
            if (length >= MAX_QUOTED && (c & 0xc0) != 0x80) {
                put_text(writer, "...\"");
                return;
            }
            if (c == '"' || c == '\\')
                put(writer, "\\", 1);
            put(writer, c < ' ' ? " " : writer->tree->source + at, 1);
        }
    }
    put(writer, "\"", 1);
}

void tdi_emit(tdi_LuaWriter *writer, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    for (; *format; format++) {
        if (*format != '%') {
            put(writer, format, 1);
            continue;
        }
        char code = *++format;
        if (code == 'g' || code == 't' || code == 'b')
            put_text(writer, writer->prefix);
        if (code == 'g') {
            int guard = va_arg(arguments, int);
            writer->guards |= 1u << guard;
            put_text(writer, guard_names[guard]);
        } else if (code == 'b') {
            put_text(writer, "late");
            put_number(writer, va_arg(arguments, const tdi_LuaFunction *)->depth);
        } else if (code == 'q') {
            put_quoted(writer, va_arg(arguments, const tdi_LuaNode *));
        } else if (code == 'k') {
            put_token(writer, va_arg(arguments, int));
        } else {
            put_number(writer, va_arg(arguments, int));
        }
    }
    va_end(arguments);
}

void tdi_emit_line_of(tdi_LuaWriter *writer, int token) {
    for (; writer->line < tdi_lua_token(writer->tree, token)->line; writer->line++)
        put(writer, "\n", 1);
}

void tdi_emit_tokens(tdi_LuaWriter *writer, int first, int end) {
    for (int index = first; index < end; index++) {
        tdi_emit_line_of(writer, index);
        put_token(writer, index);
        put(writer, " ", 1);
        writer->line = tdi_lua_token(writer->tree, index)->end_line;
    }
}

// The file becomes an inner function, so that the guards take none of its locals.
void tdi_emit_preamble(const tdi_LuaWriter *writer, tdi_TextBuilder *out) {
    if (writer->is_roomy)
        tdi_text_append(out, "return(...).with_globals({");
    for (int guard = 0; guard < TDI_GUARD_COUNT; guard++)
        if (writer->guards >> guard & 1)
            tdi_text_printf(out, "%s%s%s=(...).%s;", writer->is_roomy ? "" : "local ", writer->prefix,
                            guard_names[guard], guard_names[guard]);
    tdi_text_append(out, writer->is_roomy ? "},function(...)" : "return(function(...)");
}
