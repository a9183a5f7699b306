#include <vips/vips.h>
#include <dlfcn.h>

// Swift does not see glibc's GNU extensions. 6 is RTLD_DI_ORIGIN.
extern int dlinfo(void *, int, void *);
static inline int afterglow_library_folder(void *library, char *folder) { return library ? dlinfo(library, 6, folder) : -1; }

// Only GLib is linked. The functions of libvips are listed here, and loaded on first use.
#define LIBVIPS_FUNCTIONS(F) \
    F(vips_area_unref) F(vips_blob_copy) F(vips_blob_get) F(vips_cache_set_max) F(vips_error_buffer_copy) \
    F(vips_image_get_array_int) F(vips_image_get_blob) F(vips_image_get_orientation) F(vips_image_get_typeof) \
    F(vips_image_new_from_memory) F(vips_image_write) F(vips_init) F(vips_object_build) \
    F(vips_object_set_argument_from_string) F(vips_object_unref_outputs) F(vips_operation_new) \
    F(vips_source_new_from_blob) F(vips_source_new_from_descriptor) F(vips_target_new_to_descriptor) \
    F(vips_target_new_to_memory) F(vips_type_find) F(vips_version)
#define POINTER(name) __typeof__(name) *name;
#define NAME(name) #name " "
struct LibvipsFunctions { LIBVIPS_FUNCTIONS(POINTER) };
static const char *const libvips_function_names = LIBVIPS_FUNCTIONS(NAME);
#undef POINTER
#undef NAME
