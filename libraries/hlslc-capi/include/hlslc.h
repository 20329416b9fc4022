/* hlslc: compiles HLSL to DXIL, SPIR-V, DXBC or Direct3D 9 bytecode.
 *
 * Ownership: the library keeps nothing that you pass to it once the call returns. Each operation gives a result, which
 * is never null and which you pass to hlslc_free. All that you read from a result lives as long as the result.
 *
 * Threads: there is no global state. Any number of operations can run at once, and any thread can read or free a result.
 *
 * Text is UTF-8. Later releases may add functions, enumerators, and fields at the end of hlslc_diagnostic.
 */
#ifndef HLSLC_H
#define HLSLC_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct hlslc_result hlslc_result;
typedef struct hlslc_file hlslc_file;

/* Such as "1.2.3". It lives for ever. */
const char *hlslc_version(void);

/* Asked for each path at which an included file may be, on the thread that called hlslc_compile. If there is such a
 * file, pass its bytes to hlslc_set_file before you return. Otherwise just return, and the search goes on. It must not
 * throw or jump out. */
typedef void (*hlslc_include_callback)(void *context, const char *path, hlslc_file *file);

/* Copies the bytes. */
void hlslc_set_file(hlslc_file *file, const void *bytes, size_t size);

/* `name` is what messages call the source, and its folder is where #include looks first. `arguments` are DXC's, such as
 * {"-T", "ps_6_0", "-spirv"}. With a null `include`, included files are read from the disk. No file is ever written.
 * A fault in the arguments, or in the library itself, is an error in the result like any other. */
hlslc_result *hlslc_compile(const char *name, const void *source, size_t source_size, const char *const *arguments,
                            size_t argument_count, hlslc_include_callback include, void *context);

/* Gives HLSLC_OUTPUT_LISTING for a shader from any compiler. */
hlslc_result *hlslc_disassemble(const void *object, size_t size);

/* Gives HLSLC_OUTPUT_REFLECTION for a shader from any compiler, as far as the file records it. */
hlslc_result *hlslc_reflect(const void *object, size_t size);

/* Checks DXIL from any compiler. If it is valid, HLSLC_OUTPUT_OBJECT is the same container, signed. */
hlslc_result *hlslc_validate(const void *object, size_t size);

/* Does nothing if `result` is null. */
void hlslc_free(hlslc_result *result);

/* Whether there was no error. */
bool hlslc_succeeded(const hlslc_result *result);

/* A compile makes an output if its flag is among the arguments. The file name after the flag is not used. */
enum {
    HLSLC_OUTPUT_OBJECT = 1,         /* the compiled shader, which needs no flag */
    HLSLC_OUTPUT_PREPROCESSED = 2,   /* -P */
    HLSLC_OUTPUT_LISTING = 3,        /* -Fc */
    HLSLC_OUTPUT_HEADER = 4,         /* -Fh */
    HLSLC_OUTPUT_DEPENDENCIES = 5,   /* -MD */
    HLSLC_OUTPUT_PDB = 6,            /* -Zi, for DXIL */
    HLSLC_OUTPUT_REFLECTION = 7,     /* -Fre, as JSON */
    HLSLC_OUTPUT_ROOT_SIGNATURE = 8, /* -Frs */
    HLSLC_OUTPUT_HASH = 9,           /* -Fsh */
    HLSLC_OUTPUT_PRIVATE = 10        /* -getprivate */
};

/* Null if there is no such output. The bytes are aligned for uint32_t, and a zero follows them that `*size` does not
 * count. `size` may be null. */
const void *hlslc_output(const hlslc_result *result, uint32_t kind, size_t *size);

/* The errors and warnings as the command prints them. It is empty if there are none, and never null. */
const char *hlslc_messages(const hlslc_result *result);

enum { HLSLC_SEVERITY_ERROR = 1, HLSLC_SEVERITY_WARNING = 2, HLSLC_SEVERITY_NOTE = 3 };

/* Only the library makes these. */
typedef struct hlslc_diagnostic {
    const char *message;
    const char *warning_name; /* what -Wno- turns it off by, or null */
    const char *file;         /* null if it has no place, and then the line and the columns are 0 */
    uint32_t severity;
    uint32_t line;       /* from 1 */
    uint32_t column;     /* from 1, in bytes */
    uint32_t end_column; /* just after the text that is meant */
} hlslc_diagnostic;

/* Null after the last. A note follows the error or warning that it explains. */
const hlslc_diagnostic *hlslc_diagnostic_at(const hlslc_result *result, size_t index);

#ifdef __cplusplus
}
#endif

#endif
