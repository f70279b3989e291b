// Characters, and numbers as text.
#include "frontend/calls.h"
#include "frontend/intrinsics/table.h"
#include "frontend/latin1.h"
#include "frontend/memory.h"

namespace sunda::frontend::intrinsics {
namespace {

bool can_encode(const Call& call) {
  return call.method.parameters[0] != Kind::kRef &&
         assume_latin1_character(call.path, call.argument(0)) && call.give(call.path.integer(1));
}

bool character_data(const Call& call) {
  const Class& latin1 = call.path.unit().boot_class("Ljava/lang/CharacterDataLatin1;");
  return latin1.initialize_if_invisible() && assume_latin1_character(call.path, call.argument(0)) &&
         call.give(load(call.path, Location::of(nullptr, *latin1.find_field("instance"))));
}

/// JDK 17 keeps a buffer for printing doubles in each thread. A new one does as well.
bool fresh_digit_buffer(const Call& call) {
  const Field* field = call.method.owner->find_field("threadLocalBinaryToASCIIBuffer");
  if (field == nullptr) return false;
  Value* local = load(call.path, Location::of(nullptr, *field));
  call.path.push(local);
  inline_call(call.path, *call.path.stamp(local).bound->declared_method("initialValue",
                                                                        "()Ljava/lang/Object;"));
  return true;
}

/// It is set once, so its volatile field can be a root.
bool default_charset(const Call& call) {
  const Field* field = call.method.owner->find_field("defaultCharset");
  if (field == nullptr) return false;
  Value* charset = call.path.unit().roots.static_field(*field);
  call.path.unit().awaits_lazy_static |= charset->is_const();
  return !charset->is_const() && call.give(charset);
}

}  // namespace

void add_text(Table& table) {
  table.insert({
      {"java/lang/CharacterData.of", {character_data}},
      {"java/lang/StringLatin1.canEncode", {can_encode}},
      {"java/nio/charset/Charset.defaultCharset", {default_charset}},
      {"jdk/internal/math/FloatingDecimal.getBinaryToASCIIBuffer", {fresh_digit_buffer}},
  });
}

}  // namespace sunda::frontend::intrinsics
