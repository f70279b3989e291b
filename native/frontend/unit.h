#pragma once
#include <map>
#include <set>
#include <string>
#include <unordered_map>

#include "frontend/flow.h"
#include "frontend/form.h"
#include "frontend/roots.h"
#include "frontend/stamp.h"
#include "frontend/state.h"
#include "ir/ir.h"
#include "program/request.h"
#include "support/refusal.h"

namespace sunda::frontend {

/// How one value crosses a real call: see passing.h.
struct Passing {
  const Class* klass = nullptr;  ///< Null unless it goes by value.
  std::vector<Passing> fields;
  bool is_by_reference = false;  ///< For good.
};

struct Convention {
  std::vector<Passing> parameters;
  Passing result;
};

/// Parsing is optimistic. These are the hopes that earlier attempts have disproved.
struct Lessons {
  /// Fields that the kernel writes, which therefore make no roots.
  std::set<const Field*> written;
  /// Classes whose constructors go on after the object has escaped. A copy would miss their stores.
  std::set<const Class*> built_in_memory;
  /// Methods whose recursion does not end while inlining, or whose copies make the kernel large.
  std::set<const Method*> really_called;
  /// Real callees that have effects.
  std::set<const Method*> effectful;
  std::map<const Method*, Convention> conventions;
  /// Full inlining is too large, so big methods are really called.
  bool inlines_sparingly = false;
  /// A sampled string is not Latin-1.
  bool has_wide_text = false;
};

/// Thrown after a lesson without which parsing cannot go on.
struct StartOver {};

/// A path on its way to a handler, at which its last frame stands.
struct Caught {
  ir::Block* block;
  State state;
};

struct InlinedCall {
  const Method* method;
  int size;  ///< In bytecodes, with all that it inlines in turn.
  /// It takes or gives a virtual object that a real call would have to allocate.
  bool saves_allocation;
};

/// All that one attempt at parsing shares.
struct Unit {
  Unit(const Request& request, Heap& heap, Sampler& sampler, Lessons& lessons, Program& program,
       ir::Module& module)
      : request(request),
        heap(heap),
        sampler(sampler),
        lessons(lessons),
        program(program),
        module(module),
        roots(heap, module, program.roots) {}

  const Flow& flow_of(const Method& method) {
    if (method.code() == nullptr) throw Refusal("cannot read the code of " + method.name);
    return flows.try_emplace(&method, *method.code(), !request.profile.frequent_throws.empty())
        .first->second;
  }

  /// By descriptor, for a class of every JDK or of the bridge. A JVM that is ending gives none.
  const Class& boot_class(std::string_view descriptor) const {
    const Class* klass = heap.class_of(request.job).resolve(descriptor);
    if (klass == nullptr) throw Refusal("cannot load " + std::string(descriptor));
    return *klass;
  }

  int total_size() const { return size + size_of_callees; }

  const Request& request;
  Heap& heap;
  Sampler& sampler;
  Lessons& lessons;
  Program& program;
  ir::Module& module;
  Roots roots;

  std::unordered_map<const ir::Value*, Stamp> stamps;
  std::map<const Method*, Flow> flows;
  /// By method and the ids of its arguments that are roots, with -1 for the others.
  std::map<std::pair<const Method*, std::vector<int>>, ir::Function*> callees;
  /// The real callees that are being parsed, outermost first.
  std::vector<const Method*> open_callees;
  std::set<const Field*> assumed_unwritten;
  std::set<const Class*> assumed_immutable;
  /// What the kernel stores in each array that is a root.
  std::map<const ir::Value*, const Sampler::Set*> stored_in_root;
  std::vector<InlinedCall> inlined;
  std::vector<Caught> caught;
  /// By the positions of all the frames at the loop's header.
  std::map<std::vector<Position>, LoopMemory> loops;
  /// A lesson has outdated what has been parsed. The attempt goes on, to learn the others too.
  bool is_outdated = false;
  /// Some dispatch has taken its classes from samples.
  bool has_guessed = false;
  bool assumes_latin1 = false;
  /// The code has found null in a static field that its first run on the JVM is likely to set.
  bool awaits_lazy_static = false;
  int forced_exits = 0;
  /// Calls in progress, over all the functions that are being parsed.
  int depth = 0;
  /// Bytecodes that the IR holds in the functions that are being parsed, and in the finished ones.
  int size = 0, size_of_callees = 0;
};

}  // namespace sunda::frontend
