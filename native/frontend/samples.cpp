#include "frontend/samples.h"

#include <algorithm>
#include <utility>

#include "support/stack.h"

namespace sunda::frontend {
namespace {

using Set = Sampler::Set;

constexpr int kSamplesPerClass = 12;
constexpr int kElementsRead = 192;
constexpr int kLinksFollowed = 32;

void add_class(const Set& set, const Class* klass) {
  if (std::ranges::count(set.classes, klass) == 0) set.classes.push_back(klass);
}

void add_sample(const Set& set, Set::Sample sample) {
  add_class(set, sample.klass);
  if (std::ranges::count(set.samples, sample.klass, &Set::Sample::klass) < kSamplesPerClass) {
    set.samples.push_back(sample);
  }
}

}  // namespace

const Set* Sampler::intern(Set::Rule rule, const Set* first, const void* key) {
  Set& set = sets_[{rule, first, key}];
  set.rule = rule;
  set.first = first;
  if (rule == Set::Rule::kField) set.field = static_cast<const Field*>(key);
  if (rule == Set::Rule::kEither) set.second = static_cast<const Set*>(key);
  return &set;
}

const Set* Sampler::of_object(Object object) {
  const Set* set = intern(Set::Rule::kGiven, nullptr, object);
  if (set->samples.empty()) add(*set, object);
  return set;
}

const Set* Sampler::of_class(const Class& klass) {
  const Set* set = intern(Set::Rule::kGiven, nullptr, &klass);
  add_class(*set, &klass);
  return set;
}

const Set* Sampler::field_of(const Set* objects, const Field& field) {
  return objects == nullptr ? nullptr : intern(Set::Rule::kField, objects, &field);
}

const Set* Sampler::elements_of(const Set* arrays) {
  return arrays == nullptr ? nullptr : intern(Set::Rule::kElements, arrays, nullptr);
}

const Set* Sampler::either(const Set* a, const Set* b) {
  if (a == nullptr || a == b) return b;
  if (b == nullptr || (a->rule == Set::Rule::kEither && (a->first == b || a->second == b)))
    return a;
  return intern(Set::Rule::kEither, a, b);
}

void Sampler::send(Channel channel, const Set* set) {
  Traffic& traffic = channels_[channel];
  if (traffic.parts.insert(set).second) traffic.all = either(traffic.all, set);
}

const Set* Sampler::receive(Channel channel) {
  Traffic& traffic = channels_[channel];
  if (!traffic.first_received) traffic.first_received = traffic.all;
  return traffic.all;
}

bool Sampler::has_late_classes() {
  bool found = false;
  for (auto& [channel, traffic] : channels_) {
    const Set* first = std::exchange(traffic.first_received, {}).value_or(traffic.all);
    found = found || (first != traffic.all && classes(first).size() < classes(traffic.all).size());
  }
  return found;
}

const std::vector<const Class*>& Sampler::classes(const Set* set) { return evaluate(set).classes; }

const std::vector<Set::Sample>& Sampler::objects(const Set* set) { return evaluate(set).samples; }

void Sampler::add(const Set& set, Object object) {
  if (object != nullptr) add_sample(set, {object, &heap_.class_of(object)});
}

/// Code that follows a link of a list or a tree mostly goes on, so this does too.
void Sampler::add_fields(const Set& set, const Set& holders) {
  for (Set::Sample holder : holders.samples) {
    for (int links = 0; links < kLinksFollowed && holder.klass->is_subtype_of(*set.field->owner);
         links++) {
      Object next = heap_.read_object(holder.object, *set.field);
      if (next == nullptr) break;
      holder = {next, &heap_.class_of(next)};
      add_sample(set, holder);
    }
  }
}

void Sampler::add_elements(const Set& set, const Set& arrays) {
  for (const auto& [array, klass] : arrays.samples) {
    if (klass->element != Kind::kRef) continue;
    const int64_t length = heap_.length(array);
    const int64_t count = std::min(length, kElementsRead / std::ssize(arrays.samples) + 1);
    for (int64_t k = 0; k < count; k++) {
      // Evenly spread, with a jitter so that data with a period cannot hide a class.
      const int64_t index = k * length / count + k * k * 7919 % (length / count);
      add(set, heap_.element(array, static_cast<int32_t>(index)));
    }
  }
}

const Set& Sampler::evaluate(const Set* given) {
  const Set& set = given != nullptr ? *given : *intern(Set::Rule::kGiven, nullptr, nullptr);
  if (set.is_known) return set;
  require_stack();
  set.is_known = true;
  switch (set.rule) {
    case Set::Rule::kGiven: break;
    case Set::Rule::kField: add_fields(set, evaluate(set.first)); break;
    case Set::Rule::kElements: add_elements(set, evaluate(set.first)); break;
    case Set::Rule::kEither:
      for (const Set* part : {set.first, set.second}) {
        for (const Class* klass : evaluate(part).classes) add_class(set, klass);
        for (const Set::Sample& sample : part->samples) add_sample(set, sample);
      }
      break;
  }
  return set;
}

}  // namespace sunda::frontend
