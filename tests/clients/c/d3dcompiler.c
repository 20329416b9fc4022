/* A program for Windows, built against MinGW's headers and import library, which know nothing of hlslc. */

#define COBJMACROS
#include <initguid.h>

#include <d3d11shader.h>
#include <d3dcompiler.h>
#include <string.h>

#include "check.h"

static const char SOURCE[] = "#include \"light.h\"\n"
                             "float4 main(float2 uv : TEXCOORD3) : SV_Target { return tint * uv.x * GAIN; }\n";
static const char HEADER[] = "cbuffer Light : register(b2) { float spare; float4 tint; }";
static const D3D_SHADER_MACRO MACROS[] = {{"GAIN", "2"}, {NULL, NULL}};

static int open_files;

static HRESULT WINAPI open_file(ID3DInclude *self, D3D_INCLUDE_TYPE type, const char *name, const void *parent,
                                const void **data, UINT *size) {
    CHECK(self && type == D3D_INCLUDE_LOCAL && strcmp(name, "light.h") == 0 && !parent);
    *data = HEADER;
    *size = sizeof HEADER - 1;
    open_files++;
    return S_OK;
}

static HRESULT WINAPI close_file(ID3DInclude *self, const void *data) {
    CHECK(self && data == HEADER);
    open_files--;
    return S_OK;
}

static ID3DIncludeVtbl include_functions = {open_file, close_file};
static ID3DInclude includes = {&include_functions};

#define CONTENTS(blob) ID3D10Blob_GetBufferPointer(blob), ID3D10Blob_GetBufferSize(blob)

/* Releases the blob. */
static void check_text(ID3DBlob *blob, const char *text) {
    CHECK(strstr(ID3D10Blob_GetBufferPointer(blob), text));
    CHECK(ID3D10Blob_Release(blob) == 0);
}

static void write_file(const char *name, const char *text) {
    FILE *file = fopen(name, "wb");
    CHECK(file && fputs(text, file) >= 0);
    fclose(file);
}

static ID3DBlob *compile(void) {
    ID3DBlob *code = NULL, *other = NULL, *messages = NULL;
    const size_t size = strlen(SOURCE);
    CHECK(D3DCompile(SOURCE, size, "a.hlsl", NULL, &includes, "main", "ps_5_0", 0, 0, &code, &messages) == E_FAIL);
    check_text(messages, "a.hlsl(2,71): error X");
    CHECK(D3DPreprocess(SOURCE, size, "a.hlsl", MACROS, &includes, &other, NULL) == S_OK);
    check_text(other, "uv.x * 2;");
    CHECK(D3DCompile2(SOURCE, size, NULL, MACROS, &includes, "main", "ps_5_0", 0, 0, 0, NULL, 0, &code, &messages) == 0);
    CHECK(!messages && open_files == 0);

    write_file("a.hlsl", SOURCE);
    write_file("light.h", HEADER);
    CHECK(D3DCompileFromFile(L"a.hlsl", MACROS, D3D_COMPILE_STANDARD_FILE_INCLUDE, "main", "ps_5_0", 0, 0, &other,
                             NULL) == S_OK);
    CHECK(memcmp(ID3D10Blob_GetBufferPointer(code), CONTENTS(other)) == 0);
    ID3D10Blob_Release(other);
    return code;
}

static void reflect(ID3DBlob *code) {
    ID3D11ShaderReflection *shader = NULL;
    D3D11_SHADER_DESC whole;
    D3D11_SHADER_INPUT_BIND_DESC binding;
    D3D11_SIGNATURE_PARAMETER_DESC input;
    D3D11_SHADER_VARIABLE_DESC variable;
    D3D11_SHADER_TYPE_DESC type;
    CHECK(D3DReflect(CONTENTS(code), &IID_ID3D11ShaderReflection, (void **)&shader) == S_OK);
    CHECK(shader->lpVtbl->GetDesc(shader, &whole) == S_OK);
    CHECK(whole.Version == 0x50 && whole.ConstantBuffers == 1 && whole.OutputParameters == 1);
    CHECK(strncmp(whole.Creator, "hlslc", 5) == 0);
    CHECK(shader->lpVtbl->GetResourceBindingDescByName(shader, "Light", &binding) == S_OK);
    CHECK(binding.Type == D3D_SIT_CBUFFER && binding.BindPoint == 2 && binding.BindCount == 1);
    CHECK(shader->lpVtbl->GetInputParameterDesc(shader, 0, &input) == S_OK);
    CHECK(strcmp(input.SemanticName, "TEXCOORD") == 0 && input.SemanticIndex == 3 && input.ReadWriteMask == 1);

    ID3D11ShaderReflectionVariable *tint = shader->lpVtbl->GetVariableByName(shader, "tint");
    ID3D11ShaderReflectionType *vector = tint->lpVtbl->GetType(tint);
    CHECK(tint->lpVtbl->GetDesc(tint, &variable) == S_OK && variable.StartOffset == 16 && variable.Size == 16);
    CHECK(vector->lpVtbl->GetDesc(vector, &type) == S_OK && type.Class == D3D_SVC_VECTOR && type.Columns == 4);
    CHECK(shader->lpVtbl->Release(shader) == 0);
}

static void take_apart(ID3DBlob *code) {
    ID3DBlob *first = NULL, *second = NULL;
    CHECK(D3DDisassemble(CONTENTS(code), 0, NULL, &first) == S_OK);
    check_text(first, "dcl_constantbuffer CB2[2]");

    CHECK(D3DStripShader(CONTENTS(code), D3DCOMPILER_STRIP_REFLECTION_DATA, &first) == S_OK);
    CHECK(ID3D10Blob_GetBufferSize(first) < ID3D10Blob_GetBufferSize(code));
    ID3D10Blob_Release(first);

    CHECK(D3DGetInputSignatureBlob(CONTENTS(code), &first) == S_OK);
    CHECK(D3DGetBlobPart(CONTENTS(code), D3D_BLOB_INPUT_SIGNATURE_BLOB, 0, &second) == S_OK);
    CHECK(memcmp(ID3D10Blob_GetBufferPointer(first), CONTENTS(second)) == 0);
    CHECK(memcmp((const char *)ID3D10Blob_GetBufferPointer(first) + 36, "ISGN", 4) == 0);
    ID3D10Blob_Release(first);
    ID3D10Blob_Release(second);

    CHECK(D3DCreateBlob(5, &first) == S_OK && ID3D10Blob_GetBufferSize(first) == 5);
    ID3D10Blob_Release(first);
}

int main(void) {
    ID3DBlob *code = compile();
    reflect(code);
    take_apart(code);
    CHECK(ID3D10Blob_Release(code) == 0);
    puts("done");
    return EXIT_SUCCESS;
}
