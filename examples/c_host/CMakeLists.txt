# A C++ engine that draws its own G-buffer, shadows and sky, and has zonelight light them.
#
#   scripts/install-c PREFIX
#   cmake -S examples/c_host -B build -DCMAKE_PREFIX_PATH=PREFIX
#   cmake --build build
#   build/c_host examples/c_host/cloister.toml c.png
cmake_minimum_required(VERSION 3.21)
project(c_host LANGUAGES CXX)

option(STATIC_ZONELIGHT "Link zonelight's static library" OFF)

find_package(zonelight 0.1 REQUIRED)
find_package(Vulkan REQUIRED)
find_package(glm REQUIRED)
find_package(PNG REQUIRED)

add_executable(c_host
    deferred.cpp
    gbuffer.cpp
    geometry.cpp
    gpu.cpp
    main.cpp
    picture.cpp
    pipeline.cpp
    reference.cpp
    resources.cpp
    shadows.cpp)
target_compile_features(c_host PRIVATE cxx_std_20)
target_compile_definitions(c_host PRIVATE GLM_FORCE_DEPTH_ZERO_TO_ONE)
target_link_libraries(c_host PRIVATE
    $<IF:$<BOOL:${STATIC_ZONELIGHT}>,zonelight::static,zonelight::zonelight>
    Vulkan::Vulkan
    glm::glm
    PNG::PNG)
if(NOT MSVC)
    # Vulkan's structs are meant to be left mostly zero.
    target_compile_options(c_host PRIVATE -Wall -Wextra -pedantic -Wno-missing-field-initializers)
endif()

# Each shader becomes a list of words, which a source file includes.
target_include_directories(c_host PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
foreach(shader shadow.vert sky.frag sky.vert surface.frag surface.vert)
    set(source ${CMAKE_CURRENT_SOURCE_DIR}/shaders/${shader})
    set(words ${CMAKE_CURRENT_BINARY_DIR}/${shader}.inc)
    add_custom_command(OUTPUT ${words}
        COMMAND Vulkan::glslc --target-env=vulkan1.2 -I ${zonelight_GLSL_DIR} -mfmt=num
            -MD -MF ${words}.d ${source} -o ${words}
        DEPENDS ${source}
        DEPFILE ${words}.d)
    target_sources(c_host PRIVATE ${words})
endforeach()
