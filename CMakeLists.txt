cmake_minimum_required(VERSION 3.22)
project(sunda VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
add_compile_options(-Wall -Wextra -Werror -Wno-missing-designated-field-initializers
                    -ffp-contract=off -ffunction-sections -fdata-sections)
add_link_options(-fuse-ld=lld-19 -Wl,--gc-sections)

option(SUNDA_SANITIZE "Build with ASan and UBSan" OFF)
if(SUNDA_SANITIZE)
  # LLVM's archives and generated kernels lack the type information that two checks need.
  set(sanitizers -fsanitize=address,undefined -fno-sanitize=vptr,function
                 -fno-sanitize-recover=all)
  set(CMAKE_CXX_FLAGS_RELEASE "-O1 -gline-tables-only -D_GLIBCXX_ASSERTIONS")
  add_compile_options(${sanitizers})
  # A JVM can only preload the runtime, so it is a shared library.
  add_link_options(${sanitizers} -shared-libsan)
endif()

find_package(LLVM 19.1 REQUIRED CONFIG HINTS /usr/lib/llvm-19/lib/cmake/llvm)
find_package(fmt REQUIRED)
find_package(GTest REQUIRED)
find_path(JNI_INCLUDE jni.h HINTS "$ENV{JAVA_HOME}/include" /usr/lib/jvm/default-java/include
          /usr/lib/jvm/java-17-openjdk-amd64/include REQUIRED)

add_library(sunda_jni INTERFACE)
target_include_directories(sunda_jni SYSTEM INTERFACE ${JNI_INCLUDE} ${JNI_INCLUDE}/linux)

# A layer is a folder of native/. Its tests, if any, are the same folder of tests/native/.
function(sunda_layer name)
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
  add_library(sunda_${name} STATIC ${sources})
  target_include_directories(sunda_${name} PUBLIC ${PROJECT_SOURCE_DIR}/native)
  target_link_libraries(sunda_${name} PUBLIC fmt::fmt-header-only ${ARGN})
  file(GLOB tests CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tests/native/${name}/*.cpp)
  if(tests)
    add_executable(${name}_test EXCLUDE_FROM_ALL ${tests})
    target_include_directories(${name}_test PRIVATE ${PROJECT_SOURCE_DIR}/tests/native)
    target_compile_options(${name}_test PRIVATE -O0)
    target_link_libraries(${name}_test PRIVATE sunda_${name} GTest::gtest_main)
    add_test(NAME ${name} COMMAND ${name}_test)
    add_dependencies(native_tests ${name}_test)
  endif()
endfunction()

enable_testing()
add_custom_target(native_tests)
file(GLOB layers CONFIGURE_DEPENDS native/*/CMakeLists.txt)
foreach(layer ${layers})
  get_filename_component(folder ${layer} DIRECTORY)
  add_subdirectory(${folder})
endforeach()

add_library(own_code_only MODULE EXCLUDE_FROM_ALL tools/own_code_only.cpp)
target_include_directories(own_code_only SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS})
