// Lets bench/embedding_speed.py time the Go module, and its peer.
package main

// #include <stddef.h>
import "C"

import (
	"runtime"
	"sync"
	"sync/atomic"
	"unsafe"

	voi "github.com/oasisprotocol/curve25519-voi/primitives/ed25519"

	"lanes"
)

// A record is a key, a signature and a message of 32 bytes.
type record = [128]byte

func itemOf(r *record) lanes.Item {
	return lanes.Item{PublicKey: r[:32], Signature: r[32:96], Message: r[96:]}
}

func inCalls(all []record, perCall int, verify func([]record) bool) bool {
	for done := 0; done < len(all); done += perCall {
		if !verify(all[done:][:perCall]) {
			return false
		}
	}
	return true
}

// Making the items is part of the call.
func verify(records []record, combined bool) bool {
	if len(records) == 1 {
		item := itemOf(&records[0])
		return lanes.Verify(lanes.ZIP215, item.PublicKey, item.Message, item.Signature)
	}
	items, call := make([]lanes.Item, len(records)), lanes.VerifyMany
	for i := range records {
		items[i] = itemOf(&records[i])
	}
	if combined {
		call = lanes.VerifyCombined
	}
	_, err := call(lanes.ZIP215, items)
	return err == nil
}

//export verify_records
func verify_records(records unsafe.Pointer, count, perCall C.size_t, combined bool) bool {
	return inCalls(unsafe.Slice((*record)(records), count), int(perCall), func(some []record) bool {
		return verify(some, combined)
	})
}

//export verify_by_peer
func verify_by_peer(records unsafe.Pointer, count, perCall C.size_t, _ bool) bool {
	options := &voi.Options{Verify: voi.VerifyOptionsZIP_215}
	return inCalls(unsafe.Slice((*record)(records), count), int(perCall), func(some []record) bool {
		if len(some) == 1 {
			return voi.VerifyWithOptions(some[0][:32], some[0][96:], some[0][32:96], options)
		}
		batch := voi.NewBatchVerifierWithCapacity(len(some))
		batch.ForceNoPublicKeyExpansion()
		for i := range some {
			batch.AddWithOptions(some[i][:32], some[i][96:], some[i][32:96], options)
		}
		return batch.VerifyBatchOnly(nil)
	})
}

// Each goroutine takes an equal share of the records, perCall at a time. Those go through one Gatherer, if it is asked for.
//
//export verify_concurrently
func verify_concurrently(records unsafe.Pointer, count, perCall, goroutines, processors C.size_t, gathered bool) bool {
	runtime.GOMAXPROCS(int(processors))
	all, share := unsafe.Slice((*record)(records), count), int(count/goroutines)
	gatherer := lanes.NewGatherer(lanes.ZIP215)
	var failed atomic.Bool
	var running sync.WaitGroup
	for first := 0; first < len(all); first += share {
		running.Add(1)
		go func() {
			defer running.Done()
			isValid := inCalls(all[first:][:share], int(perCall), func(some []record) bool {
				if item := itemOf(&some[0]); gathered {
					return gatherer.Verify(item.PublicKey, item.Message, item.Signature)
				}
				return verify(some, false)
			})
			failed.CompareAndSwap(false, !isValid)
		}()
	}
	running.Wait()
	return !failed.Load()
}

func main() {}
