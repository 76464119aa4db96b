// The part of the WIT that guest.go uses, bound by hand.

package main

import (
	"errors"
	"iter"
	"math"
	"structs"
	"unsafe"
)

// main never runs, but Go won't link without it.
func main() {}

// The arena holds what passes between guest and host, until the running export returns. Go's heap won't do: allocating
// there may start the collector, which reads the clock, and cabi_realloc may not call the host.
var (
	arena     [16 << 20]byte
	arenaUsed uintptr
	arenaKept uintptr // by the host's WASI adapter, which allocates while the runtime starts
)

func init() { arenaKept = arenaUsed }

func resetArena() { arenaUsed = arenaKept }

// allocate ignores the old block, since the host asks only for new ones.
//
//go:wasmexport cabi_realloc
//go:nosplit
func allocate(_, _, align, size uintptr) unsafe.Pointer {
	arenaUsed += -(uintptr(unsafe.Pointer(&arena)) + arenaUsed) & (align - 1)
	block := arena[arenaUsed:][:size]
	arenaUsed += size
	return unsafe.Pointer(unsafe.SliceData(block))
}

// A list is a WIT list or string in the arena. It can't hold a Go pointer, which takes 8 bytes even in wasm.
type list[T any] struct {
	_               structs.HostLayout
	address, length uint32
}

func newList[T any](items []T) list[T] {
	var item T
	block := allocate(0, 0, unsafe.Alignof(item), unsafe.Sizeof(item)*uintptr(len(items)))
	copy(unsafe.Slice((*T)(block), len(items)), items)
	return list[T]{address: uint32(uintptr(block)), length: uint32(len(items))}
}

func (l list[T]) items() []T {
	return unsafe.Slice((*T)(unsafe.Add(nil, l.address)), l.length)
}

type text = list[byte]

// A result is a result<T, error> whose T is aligned to 4 bytes at most. The T overlays code and message.
type result struct {
	_             structs.HostLayout
	failed        bool
	code, message text
}

func (r *result) err() error {
	if !r.failed {
		return nil
	}
	return &Refusal{Code: string(r.code.items()), Message: string(r.message.items())}
}

func unwrap[T any](r *result) (value T, err error) {
	if r.failed {
		return value, r.err()
	}
	return *(*T)(unsafe.Pointer(&r.code)), nil
}

// A Refusal says why the host didn't do something.
type Refusal struct{ Code, Message string }

func (r *Refusal) Error() string { return r.Message }

//go:wasmimport petwright:plugin/tables@1.0.0 open
func tablesOpen(pattern string, columns, count uint32, out *result)

//go:wasmimport petwright:plugin/entity@1.0.0 attribute
func entityAttribute(name string, out *result)

//go:wasmimport petwright:plugin/entity@1.0.0 set
func entitySet(id Entity, attribute Attribute, valueCase uint32, first, second uint64, third float64, out *result)

//go:wasmimport petwright:plugin/entity@1.0.0 label
func entityLabel(id Entity, out *result)

//go:wasmimport petwright:plugin/motion@1.0.0 go
func motionGo(id Entity, x, y, z, speed, within float64, out *result)

type Vec3 struct{ X, Y, Z float64 }

func (v Vec3) Distance(to Vec3) float64 {
	return math.Hypot(math.Hypot(to.X-v.X, to.Z-v.Z), to.Y-v.Y)
}

type Attribute uint32

func FindAttribute(name string) (Attribute, error) {
	var out result
	entityAttribute(name, &out)
	return unwrap[Attribute](&out)
}

type Entity uint64

// Go sets off at speed blocks a second, until the entity is within that distance of to.
func (e Entity) Go(to Vec3, speed, within float64) error {
	var out result
	motionGo(e, to.X, to.Y, to.Z, speed, within, &out)
	return out.err()
}

func (e Entity) SetNumber(attribute Attribute, number float64) error {
	const numberCase = 2 // of the variant `value`
	var out result
	entitySet(e, attribute, numberCase, math.Float64bits(number), 0, 0, &out)
	return out.err()
}

func (e Entity) Label() (string, error) {
	var out result
	entityLabel(e, &out)
	label, err := unwrap[text](&out)
	return string(label.items()), err
}

// A Table has a row for each entity that matches its pattern, on each tick.
type Table struct{ index, columns int }

func OpenTable(pattern string, columns []string) (Table, error) {
	var names []text
	for _, column := range columns {
		names = append(names, newList([]byte(column)))
	}
	nameList := newList(names)
	var out result
	tablesOpen(pattern, nameList.address, nameList.length, &out)
	index, err := unwrap[uint32](&out)
	return Table{index: int(index), columns: len(columns)}, err
}

// A Tick is valid until tick returns.
type Tick struct {
	Now    uint64
	tables []list[float64]
}

func (t Tick) Rows(table Table) iter.Seq[*Row] {
	// A table holds whole columns, end to end.
	cells := t.tables[table.index].items()
	rows := len(cells) / table.columns
	return func(yield func(*Row) bool) {
		for row := range rows {
			if !yield(&Row{cells: cells, next: row, stride: rows}) {
				return
			}
		}
	}
}

// A Row gives its columns in order. What isn't there is NaN.
type Row struct {
	cells        []float64
	next, stride int
}

func (r *Row) Number() float64 {
	number := r.cells[r.next]
	r.next += r.stride
	return number
}

func (r *Row) Flag() bool     { return r.Number() == 1 }
func (r *Row) Entity() Entity { return Entity(r.Number()) }
func (r *Row) Position() Vec3 { return Vec3{r.Number(), r.Number(), r.Number()} }

// reply puts an export's result in the arena, and resets that. The host reads the result before it allocates again.
func reply[T any](value T) uint32 {
	defer resetArena()
	return newList([]T{value}).address
}

//go:wasmexport petwright:plugin/lifecycle@1.0.0#declare
func exportDeclare() uint32 {
	return reply(newList([]byte(manifest)))
}

//go:wasmexport petwright:plugin/lifecycle@1.0.0#start
func exportStart(cause, config string) uint32 {
	type startResult struct {
		_             structs.HostLayout
		failed        bool
		message       text
		hasConfigPath bool
		configPath    text
	}
	if err := start(); err != nil {
		return reply(startResult{failed: true, message: newList([]byte(err.Error()))})
	}
	return reply(startResult{})
}

//go:wasmexport petwright:plugin/lifecycle@1.0.0#stop
func exportStop(cause string) uint32 {
	return reply(result{})
}

//go:wasmexport petwright:plugin/ticker@1.0.0#tick
func exportTick(now uint64, tables, count uint32) uint32 {
	err := tick(Tick{Now: now, tables: list[list[float64]]{address: tables, length: count}.items()})
	if err == nil {
		return reply(result{})
	}
	code := "failed"
	if refusal, ok := errors.AsType[*Refusal](err); ok {
		code = refusal.Code
	}
	return reply(result{failed: true, code: newList([]byte(code)), message: newList([]byte(err.Error()))})
}
