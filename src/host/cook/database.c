#include "host/cook/database.h"

#include "base/platform/clock.h"
#include "base/platform/file.h"
#include "base/platform/stamp.h"
#include "base/platform/thread.h"
#include "host/cook/hash.h"
#include "tandem/containers.h"

#include <sqlite3.h>
#include <stdio.h>
#include <stdlib.h>

// Raise it with any change to the tables, or to what their rows hold.
#define DATABASE_VERSION 1
#define PIECE_SIZE ((size_t)4 << 20)
#define COMMIT_EVERY_NS UINT64_C(500000000) // a killed cook loses no more work than this

// A killed process is undone by the journal. After a loss of power the hashes find the damage.
static const char prologue[] = "PRAGMA locking_mode = EXCLUSIVE; PRAGMA synchronous = OFF;"
                               "PRAGMA secure_delete = OFF; PRAGMA cell_size_check = ON;";
static const char layout[] =
    "PRAGMA page_size = 8192; PRAGMA auto_vacuum = FULL; BEGIN;"
    "CREATE TABLE pieces(hash INTEGER, number INTEGER, bytes BLOB, UNIQUE(hash, number));";
static const char *const table_names[TDI_TABLES] = {"files", "outcomes", "packs", "outputs"};

struct tdi_Database {
    tdi_Mutex lock;
    sqlite3 *handle;
    sqlite3_stmt *put[TDI_TABLES], *remove[TDI_TABLES], *put_piece, *get_pieces;
    uint64_t began_ns;
    char path[TDI_MAX_PATH];
    char failure[TD_MAX_ERROR];
};

static bool fail(tdi_Database *database, const char *reason) {
    if (!database->failure[0])
        snprintf(database->failure, sizeof database->failure, "cannot use the cache %.1000s: %.900s",
                 database->path, reason);
    return false;
}

static bool succeeds(tdi_Database *database, int status) {
    return status == SQLITE_OK || status == SQLITE_DONE || fail(database, sqlite3_errstr(status));
}

static bool execute(tdi_Database *database, const char *sql) {
    return !database->failure[0] && succeeds(database, sqlite3_exec(database->handle, sql, NULL, NULL, NULL));
}

// The statement is BEFORE, a table's name, AFTER. Null after a failure.
static sqlite3_stmt *prepare(tdi_Database *database, sqlite3_stmt **statement, const char *before,
                             const char *table, const char *after) {
    if (!database->failure[0] && !*statement) {
        char sql[256];
        snprintf(sql, sizeof sql, "%s %s %s", before, table, after);
        succeeds(database, sqlite3_prepare_v2(database->handle, sql, -1, statement, NULL));
    }
    return database->failure[0] ? NULL : *statement;
}

static bool next_row(tdi_Database *database, sqlite3_stmt *statement) {
    int status = statement ? sqlite3_step(statement) : SQLITE_DONE;
    if (status == SQLITE_ROW)
        return true;
    succeeds(database, status);
    sqlite3_reset(statement);
    return false;
}

static void change(tdi_Database *database, sqlite3_stmt *statement) {
    if (sqlite3_get_autocommit(database->handle)) {
        execute(database, "BEGIN");
        database->began_ns = tdi_clock_ns();
    }
    next_row(database, statement);
    if (tdi_clock_ns() - database->began_ns > COMMIT_EVERY_NS)
        execute(database, "COMMIT");
}

static void make_tables(tdi_Database *database) {
    char sql[160];
    execute(database, layout);
    for (int i = 0; i < TDI_TABLES; i++) {
        snprintf(sql, sizeof sql,
                 "CREATE TABLE %s(name TEXT, variant INTEGER, bytes BLOB, UNIQUE(name, variant))",
                 table_names[i]);
        execute(database, sql);
    }
    snprintf(sql, sizeof sql, "PRAGMA user_version = %d", DATABASE_VERSION);
    execute(database, sql);
    database->began_ns = tdi_clock_ns();
}

static void check_version(tdi_Database *database) {
    sqlite3_stmt *query = NULL;
    int version = next_row(database, prepare(database, &query, "PRAGMA", "user_version", ""))
                      ? sqlite3_column_int(query, 0)
                      : -1;
    sqlite3_finalize(query);
    if (version == 0)
        make_tables(database);
    else if (version != DATABASE_VERSION)
        fail(database, "it is of another version");
}

static void clear_way(const char *path, bool afresh) {
    tdi_FileStamp stamp;
    if (afresh || (tdi_file_stamp(path, &stamp) && !stamp.is_regular))
        tdi_folder_remove(path);
}

tdi_Database *tdi_database_open(const char *cache, bool afresh) {
    tdi_Database *database = calloc(1, sizeof *database);
    if (!database) {
        td_error_set("out of memory");
        return NULL;
    }
    char journal[TDI_MAX_PATH];
    if (!tdi_path_format(database->path, "%s/cook.db", cache) ||
        !tdi_path_format(journal, "%s-journal", database->path)) {
        fail(database, td_error());
        return database;
    }
    clear_way(database->path, afresh);
    clear_way(journal, afresh);
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_CREATE | SQLITE_OPEN_NOMUTEX;
    if (succeeds(database, sqlite3_open_v2(database->path, &database->handle, flags, NULL)) &&
        execute(database, prologue))
        check_version(database);
    return database;
}

bool tdi_database_close(tdi_Database *database) {
    for (int i = 0; i < TDI_TABLES; i++) {
        sqlite3_finalize(database->put[i]);
        sqlite3_finalize(database->remove[i]);
    }
    sqlite3_finalize(database->put_piece);
    sqlite3_finalize(database->get_pieces);
    if (database->handle && !sqlite3_get_autocommit(database->handle))
        execute(database, "COMMIT");
    sqlite3_close(database->handle);
    bool ok = !database->failure[0] || td_error_set("%s", database->failure);
    free(database);
    return ok;
}

bool tdi_database_has_failed(tdi_Database *database) {
    tdi_mutex_lock(&database->lock);
    bool has_failed = database->failure[0];
    tdi_mutex_unlock(&database->lock);
    return has_failed;
}

void tdi_database_visit(tdi_Database *database, tdi_DatabaseTable table,
                        void (*visit)(const tdi_DatabaseRow *row, void *user), void *user) {
    sqlite3_stmt *query = NULL;
    tdi_mutex_lock(&database->lock);
    prepare(database, &query, "SELECT name, variant, bytes FROM", table_names[table], "ORDER BY rowid");
    while (next_row(database, query)) {
        tdi_DatabaseRow row = {(const char *)sqlite3_column_text(query, 0),
                               (uint64_t)sqlite3_column_int64(query, 1), sqlite3_column_blob(query, 2)};
        row.size = (size_t)sqlite3_column_bytes(query, 2);
        if (row.name && row.bytes)
            visit(&row, user);
    }
    sqlite3_finalize(query);
    tdi_mutex_unlock(&database->lock);
}

static void change_row(tdi_Database *database, sqlite3_stmt *statement, const tdi_DatabaseRow *row) {
    if (statement && succeeds(database, sqlite3_bind_text(statement, 1, row->name, -1, SQLITE_STATIC)) &&
        succeeds(database, sqlite3_bind_int64(statement, 2, (int64_t)row->variant)) &&
        (!row->bytes ||
         succeeds(database, sqlite3_bind_blob64(statement, 3, row->bytes, row->size, SQLITE_STATIC))))
        change(database, statement);
}

void tdi_database_put(tdi_Database *database, tdi_DatabaseTable table, const tdi_DatabaseRow *row) {
    tdi_mutex_lock(&database->lock);
    change_row(
        database,
        prepare(database, &database->put[table], "REPLACE INTO", table_names[table], "VALUES(?, ?, ?)"), row);
    tdi_mutex_unlock(&database->lock);
}

void tdi_database_remove(tdi_Database *database, tdi_DatabaseTable table, const char *name,
                         uint64_t variant) {
    tdi_mutex_lock(&database->lock);
    change_row(database,
               prepare(database, &database->remove[table], "DELETE FROM", table_names[table],
                       "WHERE name = ? AND variant = ?"),
               &(tdi_DatabaseRow){name, variant});
    tdi_mutex_unlock(&database->lock);
}

uint64_t tdi_database_put_bytes(tdi_Database *database, const void *bytes, size_t size) {
    uint64_t hash = tdi_cook_hash(0, bytes, size);
    tdi_mutex_lock(&database->lock);
    for (size_t at = 0; at < size && prepare(database, &database->put_piece, "INSERT OR IGNORE INTO",
                                             "pieces", "VALUES(?, ?, ?)");
         at += PIECE_SIZE) {
        sqlite3_bind_int64(database->put_piece, 1, (int64_t)hash);
        sqlite3_bind_int64(database->put_piece, 2, (int64_t)(at / PIECE_SIZE));
        sqlite3_bind_blob64(database->put_piece, 3, (const char *)bytes + at,
                            size - at < PIECE_SIZE ? size - at : PIECE_SIZE, SQLITE_STATIC);
        change(database, database->put_piece);
    }
    tdi_mutex_unlock(&database->lock);
    return hash;
}

bool tdi_database_get_bytes(tdi_Database *database, uint64_t hash, tdi_TextBuilder *out) {
    tdi_text_clear(out);
    tdi_mutex_lock(&database->lock);
    sqlite3_stmt *query = prepare(database, &database->get_pieces, "SELECT bytes FROM", "pieces",
                                  "WHERE hash = ? ORDER BY number");
    if (query)
        sqlite3_bind_int64(query, 1, (int64_t)hash);
    while (next_row(database, query)) {
        const char *piece = sqlite3_column_blob(query, 0);
        if (piece)
            tdi_text_append_n(out, piece, (size_t)sqlite3_column_bytes(query, 0));
    }
    bool ok = !out->failed && (tdi_cook_hash(0, tdi_text_string(out), out->length) == hash ||
                               fail(database, "it is damaged"));
    tdi_mutex_unlock(&database->lock);
    return ok;
}

void tdi_database_sweep_bytes(tdi_Database *database, bool (*is_wanted)(uint64_t hash, void *user),
                              void *user) {
    td_Array unwanted = td_array(td_system_allocator(), sizeof(int64_t));
    sqlite3_stmt *query = NULL, *removal = NULL;
    tdi_mutex_lock(&database->lock);
    prepare(database, &query, "SELECT DISTINCT hash FROM", "pieces", "");
    while (next_row(database, query)) {
        int64_t hash = sqlite3_column_int64(query, 0);
        if (!is_wanted((uint64_t)hash, user))
            td_array_push(&unwanted, &hash);
    }
    for (int i = 0;
         i < unwanted.count && prepare(database, &removal, "DELETE FROM", "pieces", "WHERE hash = ?"); i++) {
        sqlite3_bind_int64(removal, 1, ((const int64_t *)unwanted.items)[i]);
        change(database, removal);
    }
    sqlite3_finalize(query);
    sqlite3_finalize(removal);
    tdi_mutex_unlock(&database->lock);
    td_array_free(&unwanted);
}
