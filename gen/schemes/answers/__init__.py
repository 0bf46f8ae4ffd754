"""The inputs and answers of a bundle's self-test. They never come from the kernels."""
