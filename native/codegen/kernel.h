// The face of code generation. It includes none of LLVM's headers.
#pragma once
#include <memory>
#include <optional>
#include <string>

#include "codegen/form.h"
#include "compiler/footprint.h"
#include "program/program.h"

namespace sunda {

struct Target {
  enum class Machine : uint8_t { kHost, kNvptx };
  Machine machine = Machine::kHost;
  int compute_capability = 0;  ///< For kNvptx: 90 for an H100.
  /// For kHost: use the vector units.
  bool widen = false;
  Form form = Form::kLikeliest;
  /// Works on pinned Java arrays, and marks no dirty maps.
  bool in_place = false;
  /// Its pins hold up the collector, so it stops at safepoints, where the arrays may move.
  bool polls = false;

  bool operator==(const Target&) const = default;
};

struct Kernel {
  /// PTX, or a relocatable object file. Its entry is `abi::kKernelName`.
  std::string code;
  int lanes = 1;
  /// Given chunks of fewer items than lanes, a group runs one item at a time, and its lanes share
  /// the item's loops. That is faster when the items are too few to fill the device.
  bool shares_loops = false;
  /// A form of which only timing can tell whether it is faster.
  std::optional<Form> rival;
  Target target;
  Proofs assumed;
  KernelTraits traits;
  /// It obeys `abi::Launch::row_items`.
  bool may_tile = false;
};

/// Thread-safe. Throws Refusal.
Kernel generate(const Program& program, const Proofs& proofs, const Target& target);

/// A host kernel, linked into this process for as long as this lives.
class HostCode {
 public:
  using Entry = void (*)(const void* launch);

  static std::unique_ptr<HostCode> load(const std::string& object_file);
  virtual ~HostCode() = default;

  /// Runs one group on the calling thread.
  virtual Entry entry() const = 0;
};

}  // namespace sunda
