#include "sim/history/pages.h"

#include "sim/store/store.h"

static int page_count(const Piece *piece) {
    return !piece ? 0 : piece->is_list ? (int)(piece->size / sizeof(Piece *)) : 1;
}

static Piece *page_at(const Piece *piece, int index) {
    Piece *page = (Piece *)piece;
    if (piece->is_list)
        memcpy(&page, piece->data + index * sizeof(Piece *), sizeof(Piece *));
    return page;
}

static Piece *make_piece(td_Allocator *allocator, bool is_list, const void *data, size_t size) {
    Piece *piece = td_allocate(allocator, sizeof *piece + size, _Alignof(Piece));
    if (piece) {
        *piece = (Piece){1, is_list, size};
        memcpy(piece->data, data, size);
    }
    return piece;
}

static bool holds(const Piece *piece, bool is_list, const void *data, size_t size) {
    return piece && piece->is_list == is_list && piece->size == size && memcmp(piece->data, data, size) == 0;
}

Piece *tdi_piece_share(Piece *piece) {
    if (piece)
        piece->references++;
    return piece;
}

void tdi_piece_release(td_Allocator *allocator, Piece *piece) {
    if (!piece || --piece->references)
        return;
    for (int i = 0; piece->is_list && i < page_count(piece); i++)
        tdi_piece_release(allocator, page_at(piece, i));
    td_release(allocator, piece, sizeof *piece + piece->size, _Alignof(Piece));
}

static void add_page(PieceWriter *writer, const char *bytes, size_t size) {
    if (!size || writer->sink.failed)
        return;
    Piece *page = NULL;
    if (tdi_reserve(writer->allocator, &writer->pages, &writer->capacity, writer->count, writer->count + 1,
                    sizeof(Piece *))) {
        Piece *old = writer->count < page_count(writer->model) ? page_at(writer->model, writer->count) : NULL;
        page = holds(old, false, bytes, size) ? tdi_piece_share(old)
                                              : make_piece(writer->allocator, false, bytes, size);
    }
    writer->sink.failed = !page;
    writer->written += size;
    if (page)
        writer->pages[writer->count++] = page;
}

static void flush(PieceWriter *writer) {
    add_page(writer, writer->buffer, (size_t)(writer->sink.at - writer->buffer));
    writer->sink.at = writer->buffer;
}

// A long run has pages of its own, so that it stays shared when a short one before it changes its length.
static void overflow(Sink *sink, const char *bytes, size_t size) {
    PieceWriter *writer = (PieceWriter *)sink;
    if (size < PAGE_BYTES) {
        size_t room = (size_t)(sink->end - sink->at);
        tdi_sink_put(sink, bytes, room);
        flush(writer);
        tdi_sink_put(sink, bytes + room, size - room);
        return;
    }
    flush(writer);
    for (size_t done = 0; done < size && !sink->failed; done += PAGE_BYTES)
        add_page(writer, bytes + done, size - done < PAGE_BYTES ? size - done : PAGE_BYTES);
}

void tdi_piece_begin(PieceWriter *writer, Piece *model) {
    writer->sink = (Sink){writer->buffer, writer->buffer + PAGE_BYTES, overflow};
    writer->model = model;
    writer->count = 0;
}

bool tdi_piece_end(PieceWriter *writer, Piece **piece) {
    flush(writer);
    *piece = NULL;
    if (!writer->sink.failed && writer->count <= 1) {
        *piece = writer->count ? writer->pages[0] : NULL;
        return true;
    }
    size_t size = writer->count * sizeof(Piece *);
    if (!writer->sink.failed && holds(writer->model, true, writer->pages, size))
        *piece = tdi_piece_share(writer->model);
    else if (!writer->sink.failed && (*piece = make_piece(writer->allocator, true, writer->pages, size)))
        return true;
    for (int i = 0; i < writer->count; i++)
        tdi_piece_release(writer->allocator, writer->pages[i]);
    return *piece;
}

void tdi_piece_writer_free(PieceWriter *writer) {
    tdi_unreserve(writer->allocator, writer->pages, writer->capacity, sizeof(Piece *));
    writer->pages = NULL;
    writer->capacity = 0;
}

static void refill(Source *source) {
    PieceReader *reader = (PieceReader *)source;
    TD_ASSERT(reader->next < page_count(reader->piece));
    const Piece *page = page_at(reader->piece, reader->next++);
    source->at = page->data;
    source->end = page->data + page->size;
}

PieceReader tdi_piece_reader(const Piece *piece) {
    return (PieceReader){{.refill = refill}, piece};
}
