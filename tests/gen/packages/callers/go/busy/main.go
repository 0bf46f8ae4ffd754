// Verifies through a Gatherer while Go's runtime interrupts and inspects every goroutine. It panics at a wrong verdict,
// at stacks that have grown, or at a goroutine that is left over.
package main

import (
	"crypto/ed25519"
	"errors"
	"io"
	"runtime"
	"runtime/pprof"
	"runtime/trace"
	"sync"
	"time"

	"lanes"
)

const goroutines, mostStackBytes = 500, 16 << 10

func main() {
	public, private, _ := ed25519.GenerateKey(nil)
	signature, gatherer := ed25519.Sign(private, []byte{0}), lanes.NewGatherer(lanes.Strict)
	if err := errors.Join(pprof.StartCPUProfile(io.Discard), trace.Start(io.Discard)); err != nil {
		panic(err)
	}
	before := runtime.NumGoroutine()
	var working, measuring sync.WaitGroup
	measuring.Add(1)
	for i := range goroutines {
		working.Add(1)
		go func() {
			for turn := range 40 {
				if message := byte((i + turn) % 3); gatherer.Verify(public, []byte{message}, signature) != (message == 0) {
					panic("a wrong verdict")
				}
			}
			working.Done()
			measuring.Wait()
		}()
	}
	for range 20 {
		runtime.GC()
		runtime.Stack(make([]byte, 1<<16), true)
	}
	working.Wait()
	var memory runtime.MemStats
	if runtime.ReadMemStats(&memory); memory.StackInuse > goroutines*mostStackBytes && lanes.Backend()[0] != 'p' {
		panic(memory.StackInuse / goroutines)
	}
	measuring.Done()
	for deadline := time.Now().Add(time.Minute); runtime.NumGoroutine() > before; time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			panic("a goroutine is left over")
		}
	}
}
