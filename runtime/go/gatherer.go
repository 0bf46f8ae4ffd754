// SPDX-License-Identifier: MIT OR Apache-2.0

package edlanes

import (
	"runtime"
	"sync"
)

// After so many calls that found no company, one looks for it again.
const callsBetweenLooks = 32

// Gatherer fills the lanes from goroutines that each verify one signature. It starts no goroutine and sets no timer.
//
// The first caller opens a group and yields once, so that all who are ready to run can join. It then verifies for them
// all. A caller that is alone does not yield.
type Gatherer struct {
	rule Rule

	mutex       sync.Mutex
	open        *gathering // nil if none has room
	callers     int        // that are inside Verify
	lonelyCalls int        // since the last that had company
}

type gathering struct {
	batch BatchVerifier
	valid []bool
	done  sync.WaitGroup
}

// NewGatherer gives a Gatherer for one rule. It needs no closing.
func NewGatherer(rule Rule) *Gatherer { return &Gatherer{rule: rule} }

// Verify gives what the function of that name does. Each caller hashes a long message for itself, so no other waits
// for that.
func (g *Gatherer) Verify(publicKey, message, signature []byte) bool {
	if chosen.lanes == 1 {
		return Verify(g.rule, publicKey, message, signature)
	}
	group, place, mayHaveCompany := g.join(shortened(Item{publicKey, message, signature}))
	defer g.leave()
	if place == 0 {
		g.lead(group, mayHaveCompany)
	}
	group.done.Wait()
	return group.valid[place]
}

func (g *Gatherer) join(item batchItem, message []byte) (group *gathering, place int, mayHaveCompany bool) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	if g.open == nil {
		g.open = &gathering{batch: BatchVerifier{rule: g.rule}}
		g.open.done.Add(1)
	}
	group, place = g.open, len(g.open.batch.items)
	group.batch.add(item, message)
	if len(group.batch.items) == packsInOneRun*chosen.lanes {
		g.open = nil
	}
	if g.callers++; g.callers > 1 {
		g.lonelyCalls = 0
	}
	mayHaveCompany = g.lonelyCalls%callsBetweenLooks == 0
	g.lonelyCalls++
	return group, place, mayHaveCompany || g.lonelyCalls <= 2
}

func (g *Gatherer) lead(group *gathering, mayHaveCompany bool) {
	defer group.done.Done()
	if mayHaveCompany {
		runtime.Gosched()
	}
	g.mutex.Lock()
	if g.open == group {
		g.open = nil
	}
	g.mutex.Unlock()
	_, group.valid = group.batch.Verify()
}

func (g *Gatherer) leave() {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	g.callers--
}
