// Go's standard library, behind the calling convention of bench/c/call.h.
package main

// #include "call.h"
// #include "edlanes.h"
import "C"

import (
	"crypto/ed25519"
	"runtime"
	"unsafe"
)

func bytesAt(start *C.uint8_t, length int) []byte {
	return unsafe.Slice((*byte)(start), length)
}

//export go_verify
func go_verify(call *C.bench_call) {
	out := bytesAt(call.out, int(call.count))
	for i, item := range unsafe.Slice((*C.edlanes_item)(call.columns[0]), call.count) {
		key, signature := bytesAt(item.public_key, ed25519.PublicKeySize), bytesAt(item.signature, ed25519.SignatureSize)
		out[i] = 0
		if ed25519.Verify(key, bytesAt(item.message, int(item.message_len)), signature) {
			out[i] = 1
		}
	}
}

//export go_version
func go_version() *C.char {
	return C.CString(runtime.Version())
}

func main() {}
