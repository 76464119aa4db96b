// This takes the place of the example's guest.go, to try Go's runtime under the host. See scenario.json.
package main

import (
	"bytes"
	"fmt"
	"runtime"
	"time"
)

const manifest = `{
	"name": "probe",
	"attributes": {
		"probe:task": {"holds": {"type": "choice", "choices": ["work", "sleep", "block", "hoard", "panic"]}},
		"probe:ticks": {"holds": {"type": "number", "min": 0, "max": 1e9}},
		"probe:collections": {"holds": {"type": "number", "min": 0, "max": 1e9}}
	}
}`

// In the order of the choices of probe:task.
var tasks = []func(Entity) error{work, sleepForever, blockForever, hoard, crash}

var (
	wolves             Table
	ticks, collections Attribute
	counter            = make(chan int)
	kept               [16][]byte
)

func start() (err error) {
	// It outlasts the export that starts it.
	go func() {
		for count := 1; ; count++ {
			counter <- count
		}
	}()
	if wolves, err = OpenTable(`{"kind": "wolf"}`, []string{"id", "probe:task"}); err != nil {
		return err
	}
	if ticks, err = FindAttribute("probe:ticks"); err != nil {
		return err
	}
	collections, err = FindAttribute("probe:collections")
	return err
}

func tick(tick Tick) error {
	for row := range tick.Rows(wolves) {
		wolf, task := row.Entity(), tasks[int(row.Number())]
		if err := task(wolf); err != nil {
			return err
		}
	}
	return nil
}

func work(wolf Entity) error {
	count := <-counter
	raceSleepers()
	churn(count)

	// The host allocates for a label, at times in the middle of a collection.
	label, err := wolf.Label()
	if err != nil {
		return err
	}
	if count%100 == 0 {
		fmt.Println(label, "is at", count)
	}

	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	if err := wolf.SetNumber(collections, float64(stats.NumGC)); err != nil {
		return err
	}
	return wolf.SetNumber(ticks, float64(count))
}

// raceSleepers checks that goroutines wake in the order of their deadlines, and not before them.
func raceSleepers() {
	began := time.Now()
	woken := make(chan time.Duration)
	for _, nap := range []time.Duration{3 * time.Second, time.Second, 2 * time.Second} {
		go func() {
			time.Sleep(nap)
			woken <- nap
		}()
	}
	for due := time.Second; due <= 3*time.Second; due += time.Second {
		if nap, elapsed := <-woken, time.Since(began); nap != due || elapsed < due {
			panic(fmt.Sprintf("a nap of %v ended after %v, when that of %v was due", nap, elapsed, due))
		}
	}
}

// churn replaces the oldest of the kept blocks, and checks that nothing else has written to it.
func churn(count int) {
	block := &kept[count%len(kept)]
	if bytes.Count(*block, []byte{byte(count - len(kept))}) != len(*block) {
		panic("a block on the heap was overwritten")
	}
	*block = bytes.Repeat([]byte{byte(count)}, 256<<10)
}

func sleepForever(Entity) error {
	for {
		time.Sleep(time.Hour)
	}
}

func blockForever(Entity) error {
	select {}
}

var hoarded [][]byte

func hoard(Entity) error {
	for {
		hoarded = append(hoarded, make([]byte, 4<<20))
	}
}

func crash(Entity) error {
	panic("the bowl is empty")
}
