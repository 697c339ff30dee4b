// The life of a process that the checker has started.
#include "host/check/check.h"

#include "base/core/fill.h"
#include "base/platform/process.h"
#include "host/check/player.h"
#include "host/compile/compile.h"
#include "host/run/state.h"

#define OWN_MEMORY ((size_t)4 << 30)
#define STACK_SHIFT 0x2b50

typedef struct Server {
    tdi_Line line;
    tdi_Errand errand;
    tdi_Player player;
    tdi_Heard order, saved;
    tdi_TextBuilder answer;
} Server;

static bool compile(Server *server) {
    tdi_Manifest *manifest = tdi_manifest_read(server->errand.game);
    tdi_Compiled compiled = {0};
    bool ok = manifest && tdi_compile_game(manifest, false, 0, &compiled);
    if (ok && tdi_file_info(compiled.path, NULL))
        tdi_text_append(&server->answer, compiled.path);
    tdi_compiled_free(&compiled);
    tdi_manifest_free(manifest);
    return ok;
}

static bool save(Server *server) {
    size_t size = 0;
    void *bytes = td_world_save(tdi_run_world(server->player.run), server->answer.allocator, &size);
    if (bytes)
        tdi_text_append_n(&server->answer, bytes, size);
    td_release(server->answer.allocator, bytes, size, 1);
    return bytes;
}

static bool follow(Server *server) {
    if (server->saved.bytes &&
        !td_world_load(tdi_run_world(server->player.run), server->saved.bytes, server->saved.size))
        return td_error_set("loading the reference's save: %s", td_error());
    tdi_heard_free(&server->saved);
    tdi_player_follow(&server->player, (const void *)server->order.bytes, &server->answer);
    return true;
}

// The game opens only now, so that the checker never waits to send to one that hangs as it starts.
static bool obey(Server *server) {
    tdi_Player *player = &server->player;
    const tdi_Heard *order = &server->order;
    if (order->say == TDI_SAY_COMPILE)
        return compile(server);
    if (!player->run && !tdi_player_open(player))
        return false;
    if (order->say == TDI_SAY_LEAD)
        tdi_player_lead(player, *(const uint64_t *)order->bytes, &server->answer);
    else if (order->say == TDI_SAY_EXPLAIN)
        tdi_player_explain(player, (const void *)order->bytes, order->size, &server->answer);
    else if (order->say == TDI_SAY_END)
        tdi_trace_append_idle(player->trace, &server->answer);
    else
        return order->say == TDI_SAY_SAVE ? save(server) : follow(server);
    return true;
}

static __attribute__((noinline)) void take_orders(Server *server) {
    for (bool more = true; more && tdi_hear(&server->line, &server->order);) {
        tdi_Say say = server->order.say;
        if (say == TDI_SAY_LOAD) {
            server->saved = server->order;
            server->order = (tdi_Heard){server->saved.allocator};
            continue;
        }
        tdi_text_clear(&server->answer);
        if (!obey(server) || server->answer.failed) {
            tdi_say(&server->line, TDI_SAY_FAILED, td_error(), strlen(td_error()));
            return;
        }
        more = tdi_say(&server->line, TDI_SAY_DONE, server->answer.data, server->answer.length) &&
               say != TDI_SAY_COMPILE && say != TDI_SAY_END;
    }
}

static bool take_errand(Server *server) {
    if (!tdi_hear(&server->line, &server->order) || server->order.size != sizeof server->errand)
        return td_error_set("the checker has gone");
    const tdi_Errand *errand = memcpy(&server->errand, server->order.bytes, sizeof *errand);
    if (errand->only_compiles)
        tdi_child_finish_alone();
    else
        tdi_child_end_with_parent(&server->line);
    tdi_fill_with(errand->manner.filling);
    if (errand->manner.moves_addresses)
        tdi_move_process_addresses();
    return !errand->compiler[0] || tdi_environment_set("CC", errand->compiler);
}

bool tdi_checker_serve(void) {
    static Server server;
    td_Memory *memory =
        tdi_line_to_parent(&server.line, sizeof(tdi_Progress)) ? td_memory_create(OWN_MEMORY) : NULL;
    td_Allocator *allocator = memory ? td_memory_allocator(memory, "check") : NULL;
    server.player =
        (tdi_Player){.errand = &server.errand, .progress = server.line.shared, .allocator = allocator};
    server.order.allocator = server.saved.allocator = server.answer.allocator = allocator;
    bool ok = allocator && take_errand(&server);
    if (ok) {
        volatile char *gap = __builtin_alloca(server.errand.manner.moves_addresses ? STACK_SHIFT : 1);
        gap[0] = 0;
        take_orders(&server);
        ok = tdi_player_close(&server.player);
    }
    td_memory_destroy(memory);
    return ok;
}
