/* Uses all of hlslc.h, and prints the version. It is also valid C++. */

#include <hlslc.h>
#include <string.h>

#include "check.h"

static const char SOURCE[] = "#include <light.h>\n"
                             "[RootSignature(\"CBV(b2)\")]\n"
                             "float2 main() : SV_Target { return tint * GAIN; }\n";

static void include(void *context, const char *path, hlslc_file *file) {
    char text[] = "cbuffer Light : register(b2) { float3 tint; }";
    ++*(int *)context;
    if (strcmp(path, "inc/light.h") == 0 || strcmp(path, "inc\\light.h") == 0) {
        hlslc_set_file(file, text, strlen(text));
    }
}

static hlslc_result *compile(const char *const *arguments, size_t count) {
    int questions = 0;
    hlslc_result *result = hlslc_compile("lit.hlsl", SOURCE, strlen(SOURCE), arguments, count, include, &questions);
    CHECK(questions > 0);
    return result;
}

static int has_text(const hlslc_result *result, uint32_t kind, const char *text) {
    const char *output = (const char *)hlslc_output(result, kind, NULL);
    return output && strstr(output, text);
}

/* Checks that a result is one error with no place, and frees it. */
static void check_refusal(hlslc_result *result, const char *text) {
    const hlslc_diagnostic *error = hlslc_diagnostic_at(result, 0);
    size_t size = 1;
    CHECK(!hlslc_succeeded(result) && strstr(hlslc_messages(result), text));
    CHECK(error->severity == HLSLC_SEVERITY_ERROR && !error->file && !hlslc_diagnostic_at(result, 1));
    CHECK(!hlslc_output(result, HLSLC_OUTPUT_OBJECT, &size) && size == 0);
    hlslc_free(result);
}

static void each_format_is_written(void) {
    static const struct {
        const char *profile, *flag;
        uint32_t first_word;
    } formats[] = {
        {"-Tps_6_0", "-O3", 0x43425844},
        {"-Tps_6_0", "-spirv", 0x07230203},
        {"-Tps_5_0", "-O3", 0x43425844},
        {"-Tps_3_0", "-O3", 0xffff0300},
    };
    const char source[] = "float4 main(float4 color : COLOR) : SV_Target { return color * 2; }";
    for (size_t i = 0; i < COUNT(formats); i++) {
        const char *arguments[] = {formats[i].profile, formats[i].flag};
        hlslc_result *result = hlslc_compile("a.hlsl", source, strlen(source), arguments, 2, NULL, NULL);
        size_t size = 0;
        const uint32_t *words = (const uint32_t *)hlslc_output(result, HLSLC_OUTPUT_OBJECT, &size);
        CHECK(hlslc_succeeded(result) && *hlslc_messages(result) == 0 && !hlslc_diagnostic_at(result, 0));
        CHECK(size % 4 == 0 && words[0] == formats[i].first_word);
        hlslc_free(result);
    }
}

static void flags_ask_for_outputs(void) {
    const char *arguments[] = {"-Tps_6_0", "-Inone", "-Iinc", "-DGAIN=2", "-Zi", "-MD", "-Fc", "-",
                               "-Fh",      "-",      "-Fre",  "-",        "-Frs", "-",  "-Fsh", "-"};
    const char *preprocessing[] = {"-P", "-Iinc", "-DGAIN=2"};
    hlslc_result *result = compile(arguments, COUNT(arguments));
    size_t size = 0;
    CHECK(has_text(result, HLSLC_OUTPUT_LISTING, "dx.op.cbufferLoadLegacy"));
    CHECK(has_text(result, HLSLC_OUTPUT_HEADER, "g_main[]"));
    CHECK(has_text(result, HLSLC_OUTPUT_DEPENDENCIES, "light.h"));
    CHECK(has_text(result, HLSLC_OUTPUT_PDB, "Microsoft C/C++ MSF"));
    CHECK(has_text(result, HLSLC_OUTPUT_REFLECTION, "\"name\": \"tint\""));
    CHECK(has_text(result, HLSLC_OUTPUT_ROOT_SIGNATURE, "DXBC"));
    CHECK(hlslc_output(result, HLSLC_OUTPUT_HASH, &size) && size == 20);
    CHECK(!hlslc_output(result, HLSLC_OUTPUT_PREPROCESSED, NULL) && !hlslc_output(result, 1000, NULL));
    hlslc_free(result);

    result = compile(preprocessing, COUNT(preprocessing));
    CHECK(has_text(result, HLSLC_OUTPUT_PREPROCESSED, "return tint * 2;"));
    hlslc_free(result);
}

static void diagnostics_have_places(void) {
    const char *warned[] = {"-Tps_6_0", "-Iinc", "-DGAIN=2"}, *refused[] = {"-Tps_6_0", "-Iinc"};
    hlslc_result *result = compile(warned, COUNT(warned));
    const hlslc_diagnostic *found = hlslc_diagnostic_at(result, 0);
    CHECK(hlslc_succeeded(result) && found->severity == HLSLC_SEVERITY_WARNING);
    CHECK(strcmp(found->warning_name, "conversion") == 0);
    hlslc_free(result);

    result = compile(refused, COUNT(refused));
    found = hlslc_diagnostic_at(result, 0);
    CHECK(!hlslc_succeeded(result) && found->severity == HLSLC_SEVERITY_ERROR && !found->warning_name);
    CHECK(strcmp(found->file, "lit.hlsl") == 0 && found->line == 3 && found->column == 43 && found->end_column == 47);
    CHECK(strstr(found->message, "GAIN") && strstr(hlslc_messages(result), "lit.hlsl:3:43: error: "));
    hlslc_free(result);
}

static void objects_are_read(void) {
    const char *arguments[] = {"-Tps_6_0", "-Iinc", "-DGAIN=2"};
    hlslc_result *compiled = compile(arguments, COUNT(arguments)), *result;
    unsigned char copy[8192];
    size_t size = 0;
    const void *object = hlslc_output(compiled, HLSLC_OUTPUT_OBJECT, &size);
    CHECK(size <= sizeof copy);

    result = hlslc_disassemble(object, size);
    CHECK(has_text(result, HLSLC_OUTPUT_LISTING, "define void @main()"));
    hlslc_free(result);

    result = hlslc_reflect(object, size);
    CHECK(has_text(result, HLSLC_OUTPUT_REFLECTION, "\"name\": \"Light\""));
    hlslc_free(result);

    memcpy(copy, object, size);
    memset(copy + 4, 0, 16);
    result = hlslc_validate(copy, size);
    CHECK(hlslc_succeeded(result) && memcmp(hlslc_output(result, HLSLC_OUTPUT_OBJECT, NULL), object, size) == 0);
    hlslc_free(result);

    check_refusal(hlslc_validate(copy, size / 2), "error: ");
    check_refusal(hlslc_reflect("text", 4), "this is not DXIL");
    hlslc_free(compiled);
}

static void misuse_is_an_error(void) {
    const char *unknown[] = {"-zork"}, *absent[] = {NULL}, *help[] = {"--help"};
    check_refusal(hlslc_compile("a", "", 0, unknown, 1, NULL, NULL), "unknown flag '-zork'");
    check_refusal(hlslc_compile("a", "", 0, absent, 1, NULL, NULL), "an argument is null");
    check_refusal(hlslc_compile("a", "", 0, help, 1, NULL, NULL), "no compile");
    check_refusal(hlslc_compile(NULL, "", 0, NULL, 0, NULL, NULL), "the name is null");
    check_refusal(hlslc_compile("\xff", "", 0, NULL, 0, NULL, NULL), "the name is not UTF-8");
    check_refusal(hlslc_disassemble(NULL, 4), "'object' is null");
    hlslc_free(NULL);
}

int main(void) {
    each_format_is_written();
    flags_ask_for_outputs();
    diagnostics_have_places();
    objects_are_read();
    misuse_is_an_error();
    puts(hlslc_version());
    return EXIT_SUCCESS;
}
