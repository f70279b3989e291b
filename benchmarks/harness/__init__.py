"""What the benchmark scripts share: building, running and presenting."""
