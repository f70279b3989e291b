#pragma once
#include <stdexcept>

namespace sunda {

/// Sunda cannot run this stream, so the JVM will. The message is the report's `reason`.
class Refusal : public std::runtime_error {
 public:
  using std::runtime_error::runtime_error;
};

}  // namespace sunda
