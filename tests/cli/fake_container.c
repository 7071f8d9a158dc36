// Preloaded, it shows a program a container with a GPU:
//   DEVICE_FOLDER  stands in for /dev, where that is listed
//   MANIFESTS_IN   folders of Vulkan's manifests are missing, unless their path starts with this

#define _GNU_SOURCE
#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

void *opendir(const char *path) {
    void *(*real)(const char *) = dlsym(RTLD_NEXT, "opendir");
    const char *kept = getenv("MANIFESTS_IN");
    if (kept && strstr(path, "/vulkan/icd.d") && strstr(path, kept) != path) return real("");
    return real(strcmp(path, "/dev") ? path : getenv("DEVICE_FOLDER"));
}
