#pragma once
#include <map>
#include <set>
#include <string>
#include <unordered_map>

#include "compiler/translate.h"
#include "frontend/flow.h"
#include "frontend/roots.h"
#include "frontend/stamp.h"
#include "ir/ir.h"

namespace sunda::frontend {

/// Parsing is optimistic. These are the hopes that earlier attempts have disproved.
struct Lessons {
  /// Fields that the kernel writes, which therefore make no roots.
  std::set<const Field*> written;
  /// Methods whose recursion does not end while inlining.
  std::set<const Method*> recursive;
  /// Real callees that have effects.
  std::set<const Method*> effectful;
  /// Full inlining is too large, so big methods are really called.
  bool inlines_sparingly = false;
};

/// Thrown after a lesson that outdates what has been parsed.
struct StartOver {};

/// A method that is compiled as a function of its own.
struct Callee {
  ir::Function* function = nullptr;
  const Sampler::Set* results = nullptr;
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
    return flows.try_emplace(&method, *method.code()).first->second;
  }

  /// By descriptor. The class must exist in every JDK, or in the bridge.
  const Class& boot_class(std::string_view descriptor) const {
    return *heap.class_of(request.job).resolve(descriptor);
  }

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
  std::map<std::pair<const Method*, std::vector<int>>, Callee> callees;
  std::set<const Field*> assumed_unwritten;
  /// What the kernel stores in each field. The key for elements is null.
  std::map<const Field*, const Sampler::Set*> stored;
  int forced_exits = 0;
  /// Calls in progress, over all the functions that are being parsed.
  int depth = 0;
  /// Bytecodes that the IR holds.
  int size = 0;
};

}  // namespace sunda::frontend
