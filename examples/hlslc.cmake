# Compiles shaders as part of a CMake build. Needs CMake 3.21.
#
#   include(hlslc.cmake)
#   hlslc_add_shader(game SOURCE blur.hlsl OUTPUT blur.spv FLAGS -T cs_6_0 -spirv)
#
# SOURCE is found from the current source folder, and OUTPUT goes in the current build folder. The target then depends on
# it, and it is made again when the source, a file that it includes, the flags or the compiler change.

find_program(HLSLC hlslc REQUIRED)

function(hlslc_add_shader target)
  cmake_parse_arguments(PARSE_ARGV 1 SHADER "" "SOURCE;OUTPUT" "FLAGS")
  cmake_path(ABSOLUTE_PATH SHADER_SOURCE BASE_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}" OUTPUT_VARIABLE source)
  cmake_path(ABSOLUTE_PATH SHADER_OUTPUT BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" OUTPUT_VARIABLE output)
  cmake_path(GET output PARENT_PATH folder)
  file(MAKE_DIRECTORY "${folder}")
  add_custom_command(
    OUTPUT "${output}"
    COMMAND "${HLSLC}" ${SHADER_FLAGS} -Fo "${output}" -MF "${output}.d" -- "${source}"
    DEPENDS "${source}" "${HLSLC}"
    DEPFILE "${output}.d"
    COMMENT "Compiling ${SHADER_OUTPUT}"
    VERBATIM)
  target_sources(${target} PRIVATE "${output}")
endfunction()
