sunda_layer(widen sunda_llvm)

# The tests widen items that are written in C++ and compiled as device code is.
set(items ${PROJECT_SOURCE_DIR}/tests/native/widen/items/items.cpp)
set(assembly ${CMAKE_CURRENT_BINARY_DIR}/items.ll)
find_program(DEVICE_CLANG clang++ PATHS ${LLVM_TOOLS_BINARY_DIR} NO_DEFAULT_PATH REQUIRED)
add_custom_command(
  OUTPUT ${assembly}
  COMMAND ${DEVICE_CLANG} -std=c++20 -O2 -ffp-contract=off -fno-exceptions -fno-vectorize
          -fno-slp-vectorize -fno-unroll-loops -I${PROJECT_SOURCE_DIR}/native
          -I${PROJECT_SOURCE_DIR}/tests/native -S -emit-llvm ${items} -o ${assembly}
  DEPENDS ${items})
target_sources(widen_test PRIVATE ${assembly})
target_compile_definitions(widen_test PRIVATE SUNDA_ITEMS_FILE="${assembly}")
target_link_libraries(widen_test PRIVATE sunda_codegen)
