// Stands in for the Vulkan loader, and makes the real one's device fail as the environment says:
//   LOST_AFTER_SUBMITS  the device is lost once it has had this many
//   LARGEST_ALLOCATION  a larger allocation finds no memory
//   HEAP_BYTES          the adapter is a discrete GPU with this much memory

#include <dlfcn.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

enum { OUT_OF_DEVICE_MEMORY = -2, DEVICE_LOST = -4, DISCRETE_GPU = 2, DEVICE_LOCAL = 1 };

typedef void *Lookup(void *owner, const char *name);
typedef struct { uint32_t type; void *next; uint64_t size; } Allocation;
typedef struct { uint32_t versions[2], ids[2], type; } Properties;
typedef struct { uint32_t type_count, types[32][2], heap_count; struct { uint64_t size; uint32_t flags; } heaps[16]; } Memory;

static Lookup *real_device_lookup;
static int (*real_submit)(void *, uint32_t, void *, uint64_t);
static int (*real_counter)(void *, uint64_t, uint64_t *);
static int (*real_allocate)(void *, Allocation *, void *, void *);
static void (*real_properties)(void *, Properties *);
static void (*real_memory)(void *, Memory *);
static _Atomic uint64_t submits, allocations;

static uint64_t setting(const char *name) {
    return getenv(name) ? strtoull(getenv(name), NULL, 10) : UINT64_MAX;
}

static int submit(void *queue, uint32_t count, void *work, uint64_t fence) {
    return ++submits > setting("LOST_AFTER_SUBMITS") ? DEVICE_LOST : real_submit(queue, count, work, fence);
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
    return real;
}

static void *device_lookup(void *device, const char *name) {
    return replaced(name, real_device_lookup(device, name));
}

void *vkGetInstanceProcAddr(void *instance, const char *name) {
    Lookup *lookup = dlsym(dlopen(getenv("REAL_LOADER"), RTLD_NOW), "vkGetInstanceProcAddr");
    return replaced(name, lookup(instance, name));
}
