#pragma once
#include <map>
#include <optional>
#include <set>
#include <tuple>
#include <vector>

#include "classfile/model.h"

namespace sunda::frontend {

/// Guesses the classes of references by following a few live objects along the code's loads.
/// A guess only picks the cases of a guarded dispatch, so it may miss classes.
///
/// Sets are lazy, and the heap is read only when a dispatch asks. Null is the empty set.
class Sampler {
 public:
  struct Set;

  explicit Sampler(Heap& heap) : heap_(heap) {}

  const Set* of_object(Object object);
  /// For objects that the kernel makes.
  const Set* of_class(const Class& klass);
  const Set* field_of(const Set* objects, const Field& field);
  const Set* elements_of(const Set* arrays);
  const Set* either(const Set* a, const Set* b);

  /// Where the kernel's own references pass: a field, any array's elements (null), or a real
  /// callee's parameter or result (-1).
  using Channel = std::pair<const void*, int>;
  void send(Channel channel, const Set* set);
  /// All that has been sent so far, in earlier attempts at parsing too.
  const Set* receive(Channel channel);
  /// Whether, since the last call, a channel has gained a class after something received from it.
  bool has_late_classes();

  /// In an order that depends only on the data.
  const std::vector<const Class*>& classes(const Set* set);

  struct Set {
    enum class Rule : uint8_t { kGiven, kField, kElements, kEither };
    struct Sample {
      Object object;
      const Class* klass;
    };

    Rule rule = Rule::kGiven;
    const Set *first = nullptr, *second = nullptr;
    const Field* field = nullptr;
    mutable bool is_known = false;
    mutable std::vector<Sample> samples;
    mutable std::vector<const Class*> classes;
  };

  const std::vector<Set::Sample>& objects(const Set* set);

 private:
  const Set* intern(Set::Rule rule, const Set* first, const void* key);
  const Set& evaluate(const Set* given);
  void add(const Set& set, Object object);
  void add_fields(const Set& set, const Set& holders);
  void add_elements(const Set& set, const Set& arrays);

  struct Traffic {
    const Set* all = nullptr;
    std::set<const Set*> parts;
    std::optional<const Set*> first_received;
  };

  Heap& heap_;
  std::map<Channel, Traffic> channels_;
  std::map<std::tuple<Set::Rule, const Set*, const void*>, Set> sets_;
};

}  // namespace sunda::frontend
