module example.com/fromgo

go 1.22

require (
	github.com/oasisprotocol/curve25519-voi v0.0.0-20230904125328-1f23a7beb09a
	lanes v0.0.0
)

replace lanes => ./lanes
