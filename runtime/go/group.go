// SPDX-License-Identifier: MIT OR Apache-2.0

package edlanes

import "unsafe"

// Group is Edwards25519 or Ristretto255, with points and scalars of 32 bytes. Its methods take constant time, unless
// they say otherwise.
//
// An item is not valid if a point's encoding is not canonical or is of no point, or if a scalar is not below the group's
// order. Its result is then 32 bytes of 0xff, which the next call refuses too, and the error is ErrInvalid.
type Group struct{ encoding func(k *kernels) encoding }

type encoding struct {
	read     packs3 // takes pairs of packs
	write    packs2
	validate packs2 // nil if every point that decodes is valid
}

const noPoint = 0xff

// A desk has up to two packs of items. Its rows are those of the first input, and right after them those of the second.
// Each has a truth value in good, and an item needs both of its own. The results replace the first input.
type desk struct {
	*workspace
	rows             []row
	good             []uint64
	decoded, results []byte
	count, packCount int
	second           int // the row at which that input starts
}

func (w *workspace) newDesk() *desk {
	return &desk{
		workspace: w,
		rows:      take[row](w, 6*w.lanes),
		good:      take[uint64](w, 4*w.lanes),
		decoded:   take[byte](w, 4*w.decodedBytes),
		results:   take[byte](w, 2*w.decodedBytes),
	}
}

// inputs are the columns of a call. Either may be nil, and the second may have two rows an item.
type inputs struct {
	count         int
	first, second []row
}

func asRows(wide [][64]byte) []row { return unsafe.Slice((*row)(ref(wide)), 2*len(wide)) }

// lay puts the items from that one on onto the desk, as many as fit. All are good so far.
func (d *desk) lay(in inputs, done int) {
	d.count = min(in.count-done, 2*d.lanes)
	d.packCount, d.second = d.packs(d.count), d.whole(d.count)
	fill(d.rows[:d.second], in.first[min(done, len(in.first)):])
	fill(d.rows[d.second:], in.second[len(in.second)/in.count*done:])
	for i := range d.good {
		d.good[i] = ^uint64(0)
	}
}

// give writes a result, or the filler in every byte if the mask is zero, with no branch.
func give(out, result *row, mask, filler byte) {
	for i := range out {
		out[i] = result[i]&mask | filler&^mask
	}
}

func maskOf(word uint64) byte { return byte(int64(word) >> 63) }

func (d *desk) mask(index int) byte { return maskOf(d.good[index] & d.good[d.second+index]) }

// onDesks computes each item's result.
func onDesks(in inputs, filler byte, compute func(d *desk)) (out []row, valid []bool, err error) {
	out, valid = make([]row, in.count), make([]bool, in.count)
	withSecrets(func(w *workspace) {
		d := w.newDesk()
		for done := 0; done < in.count; done += d.count {
			d.lay(in, done)
			compute(d)
			for i := range d.count {
				give(&out[done+i], &d.rows[i], d.mask(i), filler)
				valid[done+i] = d.mask(i) != 0
			}
		}
	})
	return out, valid, summary(valid)
}

func onPairs(first, second []row, filler byte, compute func(d *desk)) ([]row, []bool, error) {
	if len(first) != len(second) {
		return nil, nil, ErrLength
	}
	return onDesks(inputs{len(first), first, second}, filler, compute)
}

func (g Group) readSecond(d *desk) {
	d.note(g.encoding(d.kernels).read(d.top, ref(d.good[d.second:]), ref(d.decoded), ref(d.rows[d.second:]), 1))
}

// readTerms decodes the second input. A scalar of the first that is out of range becomes 0.
func (g Group) readTerms(d *desk) {
	d.note(d.checkScalars(d.top, ref(d.good), ref(d.rows), d.packCount))
	g.readSecond(d)
}

func (g Group) write(d *desk, packs int) {
	d.note(g.encoding(d.kernels).write(d.top, ref(d.rows), ref(d.results), packs))
}

func (g Group) validate(d *desk) {
	g.readSecond(d)
	if validate := g.encoding(d.kernels).validate; validate != nil {
		d.note(validate(d.top, ref(d.good[d.second:]), ref(d.decoded), 1))
	}
}

// IsValid gives a verdict for each point. One of Edwards25519 must be canonical, not small, and in the subgroup of prime
// order, so this validates public keys. Every element of Ristretto255 is valid, the neutral one too.
func (g Group) IsValid(points [][32]byte) (valid []bool, err error) {
	_, valid, err = onDesks(inputs{count: len(points), second: points}, noPoint, g.validate)
	return valid, err
}

func (g Group) join(a, b []row, kernel packs3) ([]row, []bool, error) {
	return onPairs(a, b, noPoint, func(d *desk) {
		d.note(g.encoding(d.kernels).read(d.top, ref(d.good), ref(d.decoded), ref(d.rows), d.packCount))
		d.note(kernel(d.top, ref(d.results), ref(d.decoded), ref(d.decoded[d.packCount*d.decodedBytes:]), d.packCount))
		g.write(d, d.packCount)
	})
}

// Add gives each a[i] + b[i].
func (g Group) Add(a, b [][32]byte) (out [][32]byte, valid []bool, err error) {
	return g.join(a, b, chosen.addPoints)
}

// Sub gives each a[i] - b[i].
func (g Group) Sub(a, b [][32]byte) (out [][32]byte, valid []bool, err error) {
	return g.join(a, b, chosen.subtractPoints)
}

// Mul gives each scalars[i] * points[i].
func (g Group) Mul(scalars, points [][32]byte) (out [][32]byte, valid []bool, err error) {
	return onPairs(scalars, points, noPoint, func(d *desk) {
		g.readTerms(d)
		d.note(d.multiplyPoints(d.top, ref(d.results), ref(d.decoded), ref(d.rows), d.packCount))
		g.write(d, d.packCount)
	})
}

// MulBase gives each scalar times the base point.
func (g Group) MulBase(scalars [][32]byte) (out [][32]byte, valid []bool, err error) {
	return onDesks(inputs{count: len(scalars), first: scalars}, noPoint, func(d *desk) {
		d.note(d.checkScalars(d.top, ref(d.good), ref(d.rows), d.packCount))
		if d.count > 1 {
			d.note(d.basePoints(d.top, ref(d.results), ref(d.rows), d.packCount))
		} else {
			for lane := range d.lanes {
				d.rows[lane] = d.rows[0]
			}
			d.note(d.basePointsAlone(d.top, ref(d.results), ref(d.rows)))
		}
		g.write(d, d.packCount)
	})
}

// A summing takes a sum in parts, each of mostPacks terms, since Go cannot interrupt a call.
type summing struct {
	makeTerms            packs3
	add                  func(w *workspace, total, terms pointer, packs int) uintptr
	fold                 kernel2
	termBytes, mostPacks int
}

const (
	strausPacks     = 4
	fewestInBuckets = 128 // emptying the buckets costs what Straus's method loses on about so many terms
	mostInBuckets   = 1024
)

func byStraus(makeTerms packs3, add packs2, termBytes int) summing {
	addTerms := func(w *workspace, total, terms pointer, packs int) uintptr { return add(w.top, total, terms, packs) }
	return summing{makeTerms, addTerms, chosen.foldLanes, termBytes, max(strausPacks, 2*mostLanes/chosen.lanes)}
}

// Multiscalar gives the sum of all scalars[i] * points[i].
func (g Group) Multiscalar(scalars, points [][32]byte) ([32]byte, error) {
	return g.sum(byStraus(chosen.makeSecretTerms, chosen.sumSecretTerms, chosen.secretTermBytes), scalars, points)
}

// MultiscalarVartime gives the same as Multiscalar, sooner, for public inputs only.
func (g Group) MultiscalarVartime(scalars, points [][32]byte) ([32]byte, error) {
	k := chosen
	if len(points) < fewestInBuckets {
		return g.sum(byStraus(k.makeStrausTerms, k.sumStrausTerms, k.strausTermBytes), scalars, points)
	}
	addTerms := func(w *workspace, total, terms pointer, packs int) uintptr {
		defer w.rewind(w.used)
		return w.sumBucketTerms(w.top, total, ref(take[byte](w, w.bucketsBytes)), terms, packs)
	}
	return g.sum(summing{k.makeBucketTerms, addTerms, k.foldBuckets, k.bucketTermBytes, mostInBuckets / k.lanes}, scalars, points)
}

func (g Group) sum(how summing, scalars, points []row) (out row, err error) {
	if len(scalars) != len(points) {
		give(&out, &out, 0, noPoint)
		return out, ErrLength
	}
	all := byte(0xff)
	withSecrets(func(w *workspace) {
		d, total, terms := w.newDesk(), ref(take[byte](w, w.sumBytes)), take[byte](w, how.mostPacks*how.termBytes)
		w.note(w.openSum(w.top, total))
		for done, made := 0, 0; done < len(points); done += d.count {
			d.lay(inputs{len(points), scalars, points}, done)
			g.readTerms(d)
			for i := range d.count {
				all &= d.mask(i)
			}
			w.note(how.makeTerms(w.top, ref(terms[made*how.termBytes:]), ref(d.decoded), ref(d.rows), d.packCount))
			if made += d.packCount; made == how.mostPacks || done+d.count == len(points) {
				w.note(how.add(w, total, ref(terms), made))
				made = 0
			}
		}
		w.note(how.fold(w.top, ref(d.results), total))
		g.write(d, 1)
		give(&out, &d.rows[0], all, noPoint)
	})
	return out, summary([]bool{all != 0})
}
