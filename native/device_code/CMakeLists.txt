# Device code becomes one bitcode module for every target. It is simplified here, but vectorising
# and unrolling wait until it is part of a kernel.
find_program(DEVICE_CLANG clang++ PATHS ${LLVM_TOOLS_BINARY_DIR} NO_DEFAULT_PATH REQUIRED)
find_program(DEVICE_LINK llvm-link PATHS ${LLVM_TOOLS_BINARY_DIR} NO_DEFAULT_PATH REQUIRED)
set(flags -std=c++20 -O2 -Wall -Wextra -Werror -ffreestanding -ffp-contract=off -fno-math-errno
          -fno-exceptions -fno-rtti -fno-strict-aliasing -fno-stack-protector -fno-jump-tables
          -fno-asynchronous-unwind-tables -fno-vectorize -fno-slp-vectorize -fno-unroll-loops
          -fno-pic -fno-ident -I${PROJECT_SOURCE_DIR}/native)

file(GLOB sources CONFIGURE_DEPENDS *.cpp math/*.cpp)
list(FILTER sources EXCLUDE REGEX "/bitcode\\.cpp$")
foreach(source ${sources})
  get_filename_component(name ${source} NAME_WE)
  add_custom_command(
    OUTPUT ${name}.bc
    COMMAND ${DEVICE_CLANG} ${flags} -MD -MF ${name}.d -emit-llvm -c ${source} -o ${name}.bc
    DEPENDS ${source}
    DEPFILE ${name}.d)
  list(APPEND parts ${name}.bc)
endforeach()
set(bitcode ${CMAKE_CURRENT_BINARY_DIR}/device_code.bc)
add_custom_command(OUTPUT ${bitcode} COMMAND ${DEVICE_LINK} ${parts} -o ${bitcode} DEPENDS ${parts})

add_library(sunda_device_code STATIC bitcode.cpp)
target_include_directories(sunda_device_code PUBLIC ${PROJECT_SOURCE_DIR}/native)
target_compile_definitions(sunda_device_code PRIVATE SUNDA_BITCODE_FILE="${bitcode}")
set_source_files_properties(bitcode.cpp PROPERTIES OBJECT_DEPENDS ${bitcode})

# The math is tested at length as ordinary C++. MathTest sends it what each device computes.
find_library(MPFR_LIBRARY mpfr REQUIRED)
file(GLOB math CONFIGURE_DEPENDS math/*.cpp ${PROJECT_SOURCE_DIR}/tests/native/device_code/*.cpp)
add_executable(math_test EXCLUDE_FROM_ALL ${math})
target_include_directories(math_test PRIVATE ${PROJECT_SOURCE_DIR}/native)
target_link_libraries(math_test PRIVATE ${MPFR_LIBRARY} GTest::gtest_main)
add_test(NAME math COMMAND math_test)
add_dependencies(native_tests math_test)
