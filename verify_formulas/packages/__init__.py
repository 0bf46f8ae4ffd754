"""The audit of a bundle for Go or for Rust. It brings each file into a form that the proofs for C already take.

| Module | Reads |
| --- | --- |
| `lines` | Any such file, as its lines without comments |
| `descriptions` | The tables of constants, and what the runtime is told of each backend |
| `fallback` | The kernels in Go or Rust, each statement as the C that means the same |
| `go_assembly`, `rust_assembly` | The bytes that the language's own assembler makes |
| `audit` | The whole folder |
"""
