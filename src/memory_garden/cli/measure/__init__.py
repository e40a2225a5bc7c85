"""The commands that measure the product: the evals and the benchmark."""
