// Fences, counters and sources of random numbers.
#include "frontend/calls.h"
#include "frontend/intrinsics/table.h"
#include "frontend/memory.h"

namespace sunda::frontend::intrinsics {
namespace {

bool nothing(const Call& call) { return call.give(nullptr); }

/// A draw is an effect: running the item again would redraw just the numbers that led to exits.
bool random_bits(const Call& call) {
  note_effect(call.path);
  return call.give(call.path.add(Op::kRandom, Type::kLong));
}

bool shared_instance(const Call& call) {
  return call.give(
      load(call.path, Location::of(nullptr, *call.method.owner->find_field("instance"))));
}

bool add_to_base(const Call& call) {
  const Field& base = *call.method.owner->find_field("base");
  atomic(call.path, Location::of(call.argument(0), base), ir::Atomic::kAdd);
  return call.give(nullptr);
}

/// The shared generator's inherited method would lock it, and keep a spare value in it.
bool gaussian(const Call& call) {
  const Class& shared = call.path.unit().boot_class("Ljava/util/concurrent/ThreadLocalRandom;");
  if (call.count() != 1 || call.path.stamp(call.argument(0)).bound != &shared) return false;
  call_stand_in(call.path, "gaussian", "(Ljava/lang/Object;)D");
  return true;
}

/// A generator that is given no seed takes one from the clock.
bool clock_as_seed(const Call& call) {
  return call.path.position().method->owner->name == "java/util/Random" &&
         call.give(call.path.constant(Type::kLong, 0));
}

/// For a method of an adder or accumulator that takes one number.
bool update_base(const Call& call) {
  call_stand_in(call.path, call.method.name,
                "(Ljava/lang/Object;" + call.method.descriptor.substr(1));
  return true;
}

/// Reads the field `detail`, or with more arguments compares and exchanges it.
bool access_field(const Call& call) {
  const Class* bound = call.path.stamp(call.argument(0)).bound;
  const Field* field = bound != nullptr ? bound->find_field(call.detail) : nullptr;
  if (field == nullptr || !field->owner->is_jdk) return false;
  const Location place = Location::of(call.argument(0), *field);
  return call.give(call.count() == 1 ? load(call.path, place)
                                     : atomic(call.path, place, ir::Atomic::kCompareExchange));
}

}  // namespace

void add_concurrency(Table& table) {
  table.insert({
      {"java/lang/System.nanoTime", {clock_as_seed}},
      {"java/lang/Thread.onSpinWait", {nothing}},
      {"java/lang/invoke/VarHandle.releaseFence", {nothing}},
      {"java/lang/invoke/VarHandle.storeStoreFence", {nothing}},
      {"java/lang/ref/Reference.reachabilityFence", {nothing}},
      {"java/util/Random.nextGaussian", {gaussian}},
      {"java/util/Random.seedUniquifier", {random_bits}},
      {"java/util/concurrent/ThreadLocalRandom.current", {shared_instance}},
      {"java/util/concurrent/ThreadLocalRandom.nextGaussian", {gaussian}},
      {"java/util/concurrent/ThreadLocalRandom.nextSeed", {random_bits}},
      {"java/util/concurrent/atomic/DoubleAccumulator.accumulate", {update_base}},
      {"java/util/concurrent/atomic/DoubleAdder.add", {update_base}},
      {"java/util/concurrent/atomic/LongAccumulator.accumulate", {update_base}},
      {"java/util/concurrent/atomic/LongAdder.add", {add_to_base}},
      {"java/util/stream/SundaLibrary.baseOf", {access_field, "base"}},
      {"java/util/stream/SundaLibrary.exchangeBase", {access_field, "base"}},
      {"java/util/stream/SundaLibrary.functionOf", {access_field, "function"}},
      {"java/util/stream/SundaLibrary.randomBits", {random_bits}},
      {"jdk/internal/misc/Unsafe.storeFence", {nothing}},
      {"jdk/internal/misc/Unsafe.storeStoreFence", {nothing}},
  });
}

}  // namespace sunda::frontend::intrinsics
