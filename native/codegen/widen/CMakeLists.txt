sunda_layer(widen sunda_llvm)
target_sources(sunda_widen PRIVATE widen.h)
set_target_properties(sunda_widen PROPERTIES LINKER_LANGUAGE CXX)
