#include <vips/vips.h>
#include <dlfcn.h>

// Swift does not see glibc's GNU extensions. 6 is RTLD_DI_ORIGIN.
extern int dlinfo(void *, int, void *);
static inline int afterglow_library_folder(void *library, char *folder) { return library ? dlinfo(library, 6, folder) : -1; }
