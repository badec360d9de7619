// What the command line needs from the operating system, as functions that join the core module.
// Signals belong to the whole process, so these files are the only ones with static state.
#ifndef MOONGRID_HOST_H
#define MOONGRID_HOST_H

#include "script/runtime/check.h"

enum { EXIT_BAD_INPUT = 2, EXIT_RULE_FAILED = 3 };

extern const luaL_Reg output_functions[], limit_functions[], process_functions[],
    picture_functions[], screen_functions[], program_functions[];

// Writes what is buffered for standard output. A failure is kept, and raised by the next write.
void output_flush(void);

// Adds to the open file. A failure is kept, and raised when it is closed.
void output_put_file(const void *bytes, size_t count);

// Each is safe in a signal handler, and does nothing unless there is something to undo.
void screen_leave(void);
void program_stop(void);

// For a signal handler: writes the results that are complete, and removes an unfinished file.
void output_abandon(void);

// Whether a write is under way, which an interrupt would cut in the middle of a result.
bool output_is_busy(void);

// Retries until everything is written. Safe in a signal handler.
bool write_all(int descriptor, const char *bytes, size_t count);

// Lua's allocator, which refuses to pass the memory limit.
void *limited_allocator(void *context, void *block, size_t old_size, size_t new_size);

// 0 for no limit. In a forked copy, what it inherited does not count.
void memory_limit(size_t bytes);
void memory_enter_child(void);

double monotonic_seconds(void);

// Installs the signal handlers.
void limits_start(lua_State *L, engine *e);

// Makes a forked copy's limits its own. Unless it talks, it leaves a deadline for its parent to
// report.
void limits_enter_child(bool talks);

// Ends the process, if an interrupt came while output was busy.
void limits_resume_interrupt(void);

// Takes the progress line off the terminal.
void progress_clear(void);

#endif
