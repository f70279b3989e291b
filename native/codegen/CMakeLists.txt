# LLVM, linked statically. Its support library names shared libraries that users may not have.
find_library(ZLIB_ARCHIVE libz.a REQUIRED)
find_library(ZSTD_ARCHIVE libzstd.a REQUIRED)
set_target_properties(LLVMSupport PROPERTIES INTERFACE_LINK_LIBRARIES
                      "LLVMDemangle;${ZLIB_ARCHIVE};${ZSTD_ARCHIVE};${CMAKE_DL_LIBS};m")
add_library(sunda_llvm INTERFACE)
target_include_directories(sunda_llvm SYSTEM INTERFACE ${LLVM_INCLUDE_DIRS})
target_link_libraries(sunda_llvm INTERFACE LLVMAsmParser LLVMLinker LLVMNVPTXCodeGen LLVMPasses
                      LLVMRuntimeDyld LLVMX86CodeGen)
# The build id keys the kernel cache.
target_link_options(sunda_llvm INTERFACE -Wl,--build-id=sha1)

# Widening depends on LLVM alone, so it is a layer of its own.
add_subdirectory(widen)

sunda_layer(codegen sunda_device_code sunda_llvm sunda_widen sunda_compiler)
get_target_property(sources sunda_codegen SOURCES)
list(FILTER sources EXCLUDE REGEX "/codegen/widen/[^/]*$")
set_target_properties(sunda_codegen PROPERTIES SOURCES "${sources}")

find_program(PTXAS ptxas HINTS /usr/local/cuda/bin)
target_compile_definitions(codegen_test PRIVATE SUNDA_PTXAS="$<$<BOOL:${PTXAS}>:${PTXAS}>")
