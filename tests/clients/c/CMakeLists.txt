cmake_minimum_required(VERSION 3.21)
project(client C CXX)

find_package(hlslc 0.1 REQUIRED)

add_executable(shared api.c)
target_link_libraries(shared hlslc::hlslc)
hlslc_add_shader(shared SOURCE ../../../examples/blur.hlsl OUTPUT blur.spv FLAGS -T cs_6_0 -spirv)

configure_file(api.c api.cpp COPYONLY)
add_executable(static api.cpp)
set_target_properties(static PROPERTIES CXX_STANDARD 11)
target_include_directories(static PRIVATE .)
target_link_libraries(static hlslc::static)

enable_testing()
add_test(NAME shared COMMAND shared)
add_test(NAME static COMMAND static)
