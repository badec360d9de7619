// What the command line needs from the operating system, as functions that join the core module.
// Signals belong to the whole process, so these files are the only ones with static state.
#ifndef MOONGRID_CLI_HOST_HOST_H
#define MOONGRID_CLI_HOST_HOST_H

#include "format/symbols.h"
#include "script/runtime/check.h"

enum { EXIT_BAD_INPUT = 2, EXIT_RULE_FAILED = 3 };

extern const luaL_Reg output_functions[], limit_functions[], process_functions[], image_functions[],
    terminal_functions[], subprocess_functions[], string_functions[], case_functions[],
    core_count_functions[];

// Writes what is buffered for standard output. A failure is kept, and raised by the next write.
void output_flush(void);

// Each writes one result with its line end. False if a write has failed, which the next call from
// Lua then raises. Every cell of the grid must have a symbol.
bool output_integer(int64_t number, bool to_file);
bool output_grid(lua_State *L, const mg_grid *grid, const symbols *set, bool to_file);

// Appends to the file that core.open_file opened. A failure is kept, and raised when it is closed.
void output_put_file(const void *bytes, size_t count);

// These leave full-screen mode, and kill the command that core.run_program is running. Each is safe
// in a signal handler, and does nothing if there is no such mode or command.
void terminal_restore(void);
void subprocess_kill(void);

// For a signal handler: writes the results that are complete, and removes an unfinished file.
void output_abandon(void);

// Whether a write is under way. Ending the process now could leave half a result in the output.
bool output_is_busy(void);

// For a signal handler: makes room in the pipes that are written to, so that what is left to write
// need not wait for a slow reader.
void output_enlarge_pipes(void);

// Retries until everything is written. Safe in a signal handler.
bool write_all(int descriptor, const char *bytes, size_t count);

// Lua's allocator, which refuses to pass the memory limit.
void *limited_allocator(void *context, void *block, size_t old_size, size_t new_size);

// Sets the most memory that Lua may hold, or with 0 removes the limit.
void allocator_set_limit(size_t bytes);

// In a child just forked: what it inherited from its parent will not count towards its limit.
void allocator_enter_child(void);

double monotonic_seconds(void);

// Installs the signal handlers.
void limits_start(lua_State *L, engine *e);

// In a child just forked: resets the timer, the progress line and the count of memory, and ignores
// Ctrl-C. Its time limits leave out time spent waiting for a core. If it has to be ended at one, it
// prints why only with `prints_timeout`; otherwise its parent explains the exit status.
void limits_enter_child(bool prints_timeout);

// Gives whatever is running its whole time limit again. Safe in a signal handler.
void limits_restart_clock(void);

// An interrupt that comes during a write is put off. This ends the process if one has been.
void limits_resume_interrupt(void);

// Takes the progress line off the terminal.
void progress_clear(void);

#endif
