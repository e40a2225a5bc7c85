"""The evals and the benchmark. Each works through `Garden`, in a throwaway home."""
