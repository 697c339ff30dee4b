// Runs of bytes that never change, in pages that are shared with the run that each was modelled on.
#pragma once

#include "sim/history/pack.h"

#define PAGE_BLOCK 4096
#define PAGE_BYTES (PAGE_BLOCK - sizeof(Piece))

// One page, or a list of several. Null is the empty run.
typedef struct Piece {
    int references;
    bool is_list;
    size_t size; // of `data`
    char data[];
} Piece;

// Set the allocator and zero the rest. It writes one piece after another.
typedef struct PieceWriter {
    Sink sink;
    td_Allocator *allocator;
    Piece *model;
    Piece **pages;
    int count, capacity;
    size_t written; // by all its pieces, shared or not
    char buffer[PAGE_BYTES];
} PieceWriter;

// The model, which may be null, must live until the end.
void tdi_piece_begin(PieceWriter *writer, Piece *model);
// Gives the model itself where the bytes are the same.
bool tdi_piece_end(PieceWriter *writer, Piece **piece);
void tdi_piece_writer_free(PieceWriter *writer);

Piece *tdi_piece_share(Piece *piece);
void tdi_piece_release(td_Allocator *allocator, Piece *piece);

typedef struct PieceReader {
    Source source;
    const Piece *piece;
    int next;
} PieceReader;

PieceReader tdi_piece_reader(const Piece *piece);
