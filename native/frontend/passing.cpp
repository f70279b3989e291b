#include "frontend/passing.h"

#include <algorithm>

#include "frontend/memory.h"
#include "frontend/objects.h"

namespace sunda::frontend {
namespace {

class Fitter {
 public:
  explicit Fitter(Path& path) : path_(path) {}

  void fit(Passing& passing, Value* value, int depth) {
    if (value->type != Type::kRef) return;
    if (!value->is(Op::kVirtual)) return fit_real(passing, path_.stamp(value));
    const VirtualObject& object = path_.state.objects.at(value);
    if (passing.klass == nullptr && !passing.is_by_reference && object.is_immutable &&
        depth < kMaxPassingDepth) {
      passing = {.klass = object.klass, .fields = std::vector<Passing>(object.values.size())};
      changed = true;
    }
    if (passing.klass != object.klass || !object.is_immutable) {
      escaping = value;
      return;
    }
    for (size_t k = 0; k < object.values.size(); k++) {
      fit(passing.fields[k], object.values[k], depth + 1);
    }
  }

  bool changed = false;
  Value* escaping = nullptr;

 private:
  void fit_real(Passing& passing, const Stamp& stamp) {
    if (passing.klass == nullptr || stamp.is_null) return;
    if (!stamp.is_exact || stamp.bound != passing.klass) {
      passing = {.is_by_reference = true};
      changed = true;
      return;
    }
    const std::vector<const Field*> fields = passing.klass->instance_fields();
    for (size_t k = 0; k < fields.size(); k++) {
      fit_real(passing.fields[k], field_stamp(path_, stamp, *fields[k]));
    }
  }

  Path& path_;
};

/// Makes each part of this class go by reference. True if there was one.
bool pass_by_reference(Passing& passing, const Class& klass) {
  bool found = passing.klass == &klass;
  if (found) passing = {.is_by_reference = true};
  for (Passing& field : passing.fields) found |= pass_by_reference(field, klass);
  return found;
}

}  // namespace

bool fit_passing(Path& path, Passing& passing, int depth) {
  Fitter fitter(path);
  fitter.fit(passing, path.peek(depth), 0);
  path.unit().is_outdated |= fitter.changed;
  if (fitter.escaping != nullptr) materialize(path, fitter.escaping);
  return fitter.changed || fitter.escaping != nullptr;
}

void take_apart(Path& path, const Passing& passing, Value* value, std::vector<Value*>& words) {
  if (passing.klass == nullptr) return words.push_back(value);
  const bool is_virtual = value->is(Op::kVirtual);
  words.push_back(is_virtual ? path.state.objects.at(value).identity : value);
  const std::vector<const Field*> fields = passing.klass->instance_fields();
  for (size_t k = 0; k < fields.size(); k++) {
    Value* field = path.stamp(value).is_null ? path.undefined(stack_kind(fields[k]->kind))
                                             : load(path, Location::of(value, *fields[k]));
    if (is_virtual && field->type == Type::kRef) {
      path.unit().sampler.send({fields[k], 0}, path.stamp(field).samples);
    }
    take_apart(path, passing.fields[k], field, words);
  }
}

Value* put_together(Path& path, const Passing& passing, Type type, const Stamp& stamp,
                    const std::function<Value*(Type)>& next_word) {
  if (passing.klass == nullptr) return path.stamped(next_word(type), stamp);
  VirtualObject object{.klass = passing.klass,
                       .identity = next_word(Type::kRef),
                       .is_immutable = true,
                       .is_non_null = stamp.is_non_null,
                       .is_unallocated = false};
  const std::vector<const Field*> fields = passing.klass->instance_fields();
  for (size_t k = 0; k < fields.size(); k++) {
    object.values.push_back(put_together(path, passing.fields[k], stack_kind(fields[k]->kind),
                                         field_stamp(path, stamp, *fields[k]), next_word));
  }
  return add_virtual(path, std::move(object), stamp.samples);
}

void note_allocation(Path& path, const VirtualObject& object) {
  Unit& unit = path.unit();
  if (unit.open_callees.empty() || object.identity->is(Op::kIdentity)) return;
  for (Passing& parameter : unit.lessons.conventions[unit.open_callees.back()].parameters) {
    unit.is_outdated |= pass_by_reference(parameter, *object.klass);
  }
}

}  // namespace sunda::frontend
