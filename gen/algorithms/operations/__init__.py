"""The kernels that the runtime calls. Each only calls primitives, and loops over as many packs as it is told."""
