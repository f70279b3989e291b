sunda_layer(runtime sunda_jvm sunda_codegen sunda_execution
            sunda_compiler)

# The library that the jar carries. It needs nothing but libc, and exports only its JNI functions.
set(exports ${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
add_library(sunda SHARED EXCLUDE_FROM_ALL $<TARGET_OBJECTS:sunda_runtime>)
target_link_libraries(sunda PRIVATE sunda_runtime)
target_link_options(sunda PRIVATE -static-libstdc++ -static-libgcc -Wl,-z,defs
                    -Wl,--version-script=${exports} -Wl,--wrap=__cxa_atexit)
set_target_properties(sunda PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}
                                       LINK_DEPENDS ${exports})
