// The threads of a pool, among which one piece of work at a time is shared. They start when they
// are first needed, and take no signals.
#ifndef MOONGRID_GRID_STORAGE_THREADS_H
#define MOONGRID_GRID_STORAGE_THREADS_H

#include "grid/storage/pool.h"

// Must not use the pool, nor write where another part reads or writes.
typedef void part_function(void *context, int part, int parts);

// Splits work into at most `most_parts`, and returns when `function` has been called for each. The
// caller does the first, and any that no other thread has begun by then. So the work is done even
// if no thread can be started.
void threads_share(mg_pool *pool, part_function *function, void *context, size_t most_parts);

void threads_stop(mg_pool *pool);

#endif
