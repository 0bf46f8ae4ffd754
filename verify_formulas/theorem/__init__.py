"""What each exported kernel must do: the audit's own contracts, which together state the theorem.

A contract names a kernel's parameters with their types, and has a function that checks the result of a symbolic call.
Field elements and masks are compared in all lanes at once. Scalars and points are compared lane by lane, in the terms
of `lanes`. Read that module first, and then `scalars`, which has the shortest contracts.

The contracts are filed by subject, in `field`, `staged`, `scalars`, `hashing`, `items`, `verification`, `known`,
`combined`, `search`, `batches`, `entries`, `signing`, `arithmetic` and `double_odd`. `curve` has the types and lemmas
that they share. `operations` has the plans of the kernels that only call primitives. `required` gathers the contracts
for one curve, `sets` says which kernels a folder must have, and `clauses` has the sentences that a report may say once
they are proved.
"""
