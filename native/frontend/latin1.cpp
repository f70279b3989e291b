#include "frontend/latin1.h"

namespace sunda::frontend {
namespace {

/// All such guards have one position, so that one failure removes them all.
Position shared_position(const Unit& unit) {
  return {unit.boot_class("Ljava/lang/String;").declared_method("coder", "()B"), 0};
}

bool assume(Path& path, Value* condition) {
  Unit& unit = path.unit();
  const Position position = shared_position(unit);
  if (condition->is_const() || unit.lessons.has_wide_text ||
      unit.request.profile.failed_hoists.contains(position)) {
    return condition->is_const(1);
  }
  DeadEnd why = path.dead_end(ExitReason::kHoistedCheck, "meets text that is not Latin-1");
  why.position = position;
  path.guard(condition, why);
  unit.assumes_latin1 = true;
  return true;
}

void look_for_wide_text(Path& path, const Field& coder) {
  Unit& unit = path.unit();
  for (const auto& [object, klass] : unit.sampler.objects(path.stamp(path.peek()).samples)) {
    if (unit.lessons.has_wide_text) return;
    if (klass->is_subtype_of(*coder.owner) && unit.heap.read_bits(object, coder) != 0) {
      unit.lessons.has_wide_text = true;
      unit.is_outdated |= unit.assumes_latin1;
    }
  }
}

}  // namespace

Value* assume_latin1_coder(Path& path, const Field& field, Value* value) {
  const std::string& owner = field.owner->name;
  if (field.name != "coder" ||
      (owner != "java/lang/String" && owner != "java/lang/AbstractStringBuilder")) {
    return value;
  }
  look_for_wide_text(path, field);
  Value* latin1 = path.integer(0);
  return assume(path, path.compare(Predicate::kEq, value, latin1)) ? latin1 : value;
}

bool assume_latin1_character(Path& path, Value* character) {
  return assume(path, path.compare(Predicate::kBelow, character, path.integer(256)));
}

}  // namespace sunda::frontend
