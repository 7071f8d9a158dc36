// Stands in for the Vulkan loader, and makes the real one's device fail as the environment says. A batch is told by its
// reading of timestamps.
//   LOST_AFTER_SUBMITS  the device is lost once it has had this many
//   LARGEST_ALLOCATION  a larger allocation finds no memory
//   HEAP_BYTES          the adapter is a discrete GPU with this much memory
//   SOFTWARE            the adapter is a software driver
//   QUERY_POOLS         no more than this many can be made
//   FIRST_TICK          the first timestamp of each batch; each further one is TICK_STEP more
//   SUBMIT_DELAY        a submit with a batch takes this many milliseconds longer
//   DROPPED_BATCH       the submit with this batch, counted from 1, is said to have run and does not
//   SKIPPED_BATCH       the dispatches of this batch do not run, while its copies do
//   FAST_MATH           kernels compute as fast_math.h says
//   BATCH_LOG           a file that gets a line for each batch

#include <dlfcn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "fast_math.h"

enum { OUT_OF_DEVICE_MEMORY = -2, DEVICE_LOST = -4, DISCRETE_GPU = 2, CPU = 4, DEVICE_LOCAL = 1 };

typedef void *Lookup(void *owner, const char *name);
typedef struct { uint32_t type; void *next; uint64_t size; } Allocation;
typedef struct { uint32_t type; void *next; uint32_t flags; size_t bytes; const uint32_t *words; } Module;
typedef struct { uint32_t type; void *next; uint32_t wait_count; void *waits[2]; uint32_t command_buffer_count; } Submit;
typedef struct { uint32_t versions[2], ids[2], type; } Properties;
typedef struct { uint32_t type_count, types[32][2], heap_count; struct { uint64_t size; uint32_t flags; } heaps[16]; } Memory;

static Lookup *real_device_lookup;
static int (*real_submit)(void *, uint32_t, void *, uint64_t);
static int (*real_counter)(void *, uint64_t, uint64_t *);
static int (*real_allocate)(void *, Allocation *, void *, void *);
static void (*real_properties)(void *, Properties *);
static void (*real_memory)(void *, Memory *);
static int (*real_create_pool)(void *, void *, void *, void *);
static int (*real_create_module)(void *, Module *, void *, void *);
static void (*real_read_queries)(void *, uint64_t, uint32_t, uint32_t, uint64_t, uint64_t, uint64_t, uint32_t);
static void (*real_dispatch)(void *, uint32_t, uint32_t, uint32_t);
static void (*update_buffer)(void *, uint64_t, uint64_t, uint64_t, void *);
static _Atomic uint64_t submits, allocations, pools, batches, submitted_batches;

static uint64_t setting(const char *name) {
    return getenv(name) ? strtoull(getenv(name), NULL, 10) : UINT64_MAX;
}

static int submit(void *queue, uint32_t count, Submit *work, uint64_t fence) {
    uint64_t before = submitted_batches, after = submitted_batches = batches;
    if (after > before && getenv("SUBMIT_DELAY")) usleep(1000 * setting("SUBMIT_DELAY"));
    if (before < setting("DROPPED_BATCH") && setting("DROPPED_BATCH") <= after) work->command_buffer_count = 0;
    return ++submits > setting("LOST_AFTER_SUBMITS") ? DEVICE_LOST : real_submit(queue, count, work, fence);
}

static void dispatch(void *commands, uint32_t x, uint32_t y, uint32_t z) {
    if (batches + 1 != setting("SKIPPED_BATCH")) real_dispatch(commands, x, y, z);
}

static int create_pool(void *device, void *wanted, void *allocator, void *pool) {
    return ++pools > setting("QUERY_POOLS") ? DEVICE_LOST : real_create_pool(device, wanted, allocator, pool);
}

static void read_queries(void *commands, uint64_t pool, uint32_t first, uint32_t count, uint64_t buffer, uint64_t offset,
                         uint64_t stride, uint32_t flags) {
    batches++;
    FILE *log = getenv("BATCH_LOG") ? fopen(getenv("BATCH_LOG"), "a") : NULL;
    if (log) fputs("batch\n", log), fclose(log);
    if (!getenv("FIRST_TICK")) return real_read_queries(commands, pool, first, count, buffer, offset, stride, flags);
    uint64_t ticks[count];
    for (uint32_t at = 0; at < count; at++) ticks[at] = setting("FIRST_TICK") + at * setting("TICK_STEP");
    update_buffer(commands, buffer, offset, sizeof ticks, ticks);
}

static int create_module(void *device, Module *wanted, void *allocator, void *module) {
    if (!getenv("FAST_MATH")) return real_create_module(device, wanted, allocator, module);
    Module changed = *wanted;
    uint32_t *words = malloc(8 * wanted->bytes);
    changed.words = words;
    changed.bytes = 4 * loosen_math(wanted->words, wanted->bytes / 4, words);
    int outcome = real_create_module(device, &changed, allocator, module);
    free(words);
    return outcome;
}

static int counter(void *device, uint64_t semaphore, uint64_t *value) {
    return submits >= setting("LOST_AFTER_SUBMITS") ? DEVICE_LOST : real_counter(device, semaphore, value);
}

static int allocate(void *device, Allocation *wanted, void *allocator, void *memory) {
    allocations++;
    if (wanted->size > setting("LARGEST_ALLOCATION")) return OUT_OF_DEVICE_MEMORY;
    return real_allocate(device, wanted, allocator, memory);
}

static void properties(void *adapter, Properties *out) {
    real_properties(adapter, out);
    if (getenv("HEAP_BYTES")) out->type = DISCRETE_GPU;
    if (getenv("SOFTWARE")) out->type = CPU;
}

static void memory(void *adapter, Memory *out) {
    real_memory(adapter, out);
    // wgpu asks first, and could not open a device as small as a quick test needs.
    for (uint32_t heap = 0; allocations && getenv("HEAP_BYTES") && heap < out->heap_count; heap++) {
        out->heaps[heap].size = setting("HEAP_BYTES");
        out->heaps[heap].flags = heap == 0 ? DEVICE_LOCAL : 0;
    }
}

static void *device_lookup(void *device, const char *name);

static void *replaced(const char *name, void *real) {
#define REPLACE(vulkan_name, ours) if (real && !strcmp(name, vulkan_name)) return real_##ours = real, ours
    REPLACE("vkGetDeviceProcAddr", device_lookup);
    REPLACE("vkQueueSubmit", submit);
    REPLACE("vkGetSemaphoreCounterValue", counter);
    REPLACE("vkAllocateMemory", allocate);
    REPLACE("vkGetPhysicalDeviceProperties", properties);
    REPLACE("vkGetPhysicalDeviceMemoryProperties", memory);
    REPLACE("vkCreateQueryPool", create_pool);
    REPLACE("vkCreateShaderModule", create_module);
    REPLACE("vkCmdCopyQueryPoolResults", read_queries);
    REPLACE("vkCmdDispatch", dispatch);
    if (real && !strcmp(name, "vkCmdUpdateBuffer")) update_buffer = real;
    return real;
}

static void *device_lookup(void *device, const char *name) {
    return replaced(name, real_device_lookup(device, name));
}

void *vkGetInstanceProcAddr(void *instance, const char *name) {
    Lookup *lookup = dlsym(dlopen(getenv("REAL_LOADER"), RTLD_NOW), "vkGetInstanceProcAddr");
    return replaced(name, lookup(instance, name));
}
