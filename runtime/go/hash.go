// SPDX-License-Identifier: MIT OR Apache-2.0

package edlanes

import (
	"crypto/sha512"
	"encoding/binary"
	"slices"
)

const (
	stateWords  = 8
	lengthBytes = 16 // which end the padding
)

type hashBlock = [sha512.BlockSize]byte

func (job *hashJob) length() int { return len(job.first) + len(job.second) + len(job.body) }

// hashAlone uses general registers, and leaves a copy of the message on the stack.
func (job *hashJob) hashAlone(domain []byte) {
	hash := sha512.New()
	for _, piece := range [...][]byte{domain, job.first, job.second, job.body} {
		hash.Write(piece)
	}
	hash.Sum(job.digest[:0])
}

// block gives the part of the padded message that starts there, and whether it is the last. A block that lies wholly
// in the body is read where it is.
func (job *hashJob) block(domain []byte, start int, buffer *hashBlock) (data *byte, isLast bool) {
	total := len(domain) + job.length()
	end := start + len(buffer)
	if bodyAt := total - len(job.body); bodyAt <= start && end <= total {
		return &job.body[start-bodyAt], false
	}
	*buffer = hashBlock{}
	filled, skip := 0, start
	for _, piece := range [...][]byte{domain, job.first, job.second, job.body} {
		if skip < len(piece) {
			filled += copy(buffer[filled:], piece[skip:])
		}
		skip = max(skip-len(piece), 0)
	}
	if start <= total && total < end {
		buffer[total-start] = 0x80
	}
	if isLast = total < end-lengthBytes; isLast {
		binary.BigEndian.PutUint64(buffer[len(buffer)-8:], uint64(total)*8)
	}
	return &buffer[0], isLast
}

// hashPublic does the workspace's jobs, each after the domain. A message that is longer than all the others together
// is hashed alone, so that it does not pay for idle lanes.
func (w *workspace) hashPublic(domain []byte) {
	longest, total := 0, 0
	for i := range w.jobs {
		total += w.jobs[i].length()
		if w.jobs[i].length() > w.jobs[longest].length() {
			longest = i
		}
	}
	if len(w.jobs) > 0 && 2*w.jobs[longest].length() > total {
		w.jobs[longest].hashAlone(domain)
		w.jobs = slices.Delete(w.jobs, longest, longest+1)
	}
	w.hashSecrets(domain)
}

// hashSecrets does the same, and keeps every copy inside the workspace if the backend is in assembly.
func (w *workspace) hashSecrets(domain []byte) {
	if w.hashBlocks != nil {
		w.hashInLanes(domain)
	} else {
		for i := range w.jobs {
			w.jobs[i].hashAlone(domain)
		}
	}
	clear(w.jobs)
	w.jobs, w.blocks = w.jobs[:0], [mostLanes]*byte{}
}

// A lane that finishes takes the next message at once.
func (w *workspace) hashInLanes(domain []byte) {
	defer w.rewind(w.used)
	var lanes [mostLanes]struct {
		job    *hashJob // nil while the lane is idle
		done   int
		isLast bool
	}
	width := w.lanes
	state, buffers := take[uint64](w, stateWords*width), take[hashBlock](w, width)
	for waiting, left := w.jobs, len(w.jobs); left > 0; {
		for i := range width {
			lane := &lanes[i]
			if lane.job == nil && len(waiting) > 0 {
				lane.job, lane.done, waiting = &waiting[0], 0, waiting[1:]
				for word, value := range &edlanes_hash_initial {
					state[word*width+i] = value
				}
			}
			w.blocks[i] = &buffers[i][0]
			if lane.job != nil {
				w.blocks[i], lane.isLast = lane.job.block(domain, lane.done, &buffers[i])
				lane.done += sha512.BlockSize
			}
		}
		w.note(w.hashBlocks(w.top, ref(state), ref(w.blocks[:])))
		for i := range width {
			if lane := &lanes[i]; lane.job != nil && lane.isLast {
				for word := range stateWords {
					binary.BigEndian.PutUint64(lane.job.digest[8*word:], state[word*width+i])
				}
				lane.job = nil
				left--
			}
		}
	}
}
