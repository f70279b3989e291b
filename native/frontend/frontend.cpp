#include "frontend/frontend.h"

#include "frontend/identities.h"
#include "frontend/inlining.h"
#include "frontend/objects.h"
#include "frontend/parser.h"
#include "support/refusal.h"

namespace sunda::frontend {
namespace {

/// Each attempt learns at least one lesson, and most kernels need none.
constexpr int kMaxAttempts = 30;
/// IR values made in all the attempts.
constexpr int kMaxTotalWork = 1'500'000;
/// Attempts that only improve the guesses of classes.
constexpr int kMaxRefinements = 4;

Value* make_lane(Path& path, Value* prototype, Value* item) {
  Unit& unit = path.unit();
  const Class& klass = unit.roots.klass(prototype);
  Value* lane = new_object(path, klass);
  for (const Field* field : klass.instance_fields()) {
    Value*& value = virtual_field(path, lane, *field);
    if (field->flags.is_final()) {
      value = unit.roots.field(prototype, *field);
    } else if (field->name == "index") {
      value = item;
    } else {
      value = unit.module.floating(Op::kCarried, value->type, std::ssize(unit.program.carried));
      unit.program.carried.push_back(field);
    }
  }
  return lane;
}

void parse_item(Unit& unit) {
  ir::Function& function = unit.module.function_storage.emplace_back();
  function.name = "item";
  function.has_effects = true;
  unit.module.functions.push_back(&function);

  Path path(unit, function);
  Value* job = unit.roots.job(unit.request.job);
  const Class& klass = unit.roots.klass(job);
  Value* item = unit.module.floating(Op::kItem, Type::kLong);
  path.state.lane = make_lane(path, unit.roots.field(job, *klass.find_field("prototype")), item);
  const Class& base = unit.boot_class("Ljava/util/stream/SundaJob;");
  try {
    parse_method(path, *klass.select(*base.declared_method("item", "(J)V")), {job, item});
  } catch (const DeadEnd& why) {
    if (!unit.awaits_lazy_static) throw Refusal(why.description);
    // As for a class: one item runs on the JVM, after which the roots call for a new program.
    for (ir::Exit& exit : unit.module.exit_storage) {
      if (exit.point.reason == ExitReason::kUnsupported)
        exit.point.reason = ExitReason::kUninitializedClass;
    }
  } catch (const PathEnded&) {  // NOLINT(bugprone-empty-catch): its exits will teach us more.
  }
}

}  // namespace

std::unique_ptr<ir::Module> parse(const Request& request, Heap& heap, Program& program) {
  Lessons lessons;
  Sampler sampler(heap);
  std::unique_ptr<ir::Module> module;
  for (int attempt = 0, refinements = 0, work = 0; attempt < kMaxAttempts && work <= kMaxTotalWork;
       attempt++, work += module->value_count) {
    module = std::make_unique<ir::Module>();
    program = {};
    Unit unit(request, heap, sampler, lessons, program, *module);
    try {
      parse_item(unit);
    } catch (const StartOver&) {
      continue;
    } catch (const Refusal&) {
      if (!unit.is_outdated) throw;
    }
    const bool has_missed_classes =
        unit.has_guessed && sampler.has_late_classes() && refinements++ < kMaxRefinements;
    const bool shares_more = attempt < kMaxAttempts / 3 && share_repeated_methods(unit, false);
    if (shares_more || unit.is_outdated || has_missed_classes) continue;
    drop_needless_identities(*module);
    return module;
  }
  throw Refusal("is past the limit of work that the compiler does for one kernel");
}

}  // namespace sunda::frontend
