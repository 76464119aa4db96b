// A wolf runs to its owner when they get too far away, unless they are sneaking, and counts its trips.
package main

import "fmt"

const (
	tooFar      = 5 // blocks
	closeEnough = 2 // blocks
	speed       = 6 // blocks a second
	maxTrips    = 1_000_000
)

// An attribute is kept by the host, so it outlasts a reload or a fault. The guest's own memory doesn't.
const manifest = `{
	"name": "heel",
	"claims": [{"pattern": {"kind": "wolf"}, "priority": 100}],
	"attributes": {"heel:trips": {"holds": {"type": "number", "min": 0, "max": 1000000, "default": 0}}}
}`

var columns = []string{
	"id", "world", "at.x", "at.y", "at.z", "moving", "heel:trips",
	"owner.world", "owner.at.x", "owner.at.y", "owner.at.z", "owner.sneaking",
}

type Wolf struct {
	ID     Entity
	World  float64
	At     Vec3
	Moving bool
	Trips  float64
	Owner  Owner
}

type Owner struct {
	World    float64
	At       Vec3
	Sneaking bool
}

// readWolf takes its fields in the order of columns.
func readWolf(row *Row) Wolf {
	return Wolf{
		ID: row.Entity(), World: row.Number(), At: row.Position(), Moving: row.Flag(), Trips: row.Number(),
		Owner: Owner{World: row.Number(), At: row.Position(), Sneaking: row.Flag()},
	}
}

var (
	wolves Table
	trips  Attribute
)

func start() (err error) {
	if wolves, err = OpenTable(`{"driver": "heel"}`, columns); err != nil {
		return err
	}
	trips, err = FindAttribute("heel:trips")
	return err
}

func tick(tick Tick) error {
	for row := range tick.Rows(wolves) {
		if err := keepUp(readWolf(row)); err != nil {
			return err
		}
	}
	return nil
}

func keepUp(wolf Wolf) error {
	// With no owner, the owner's columns are NaN, which equals nothing.
	owner := wolf.Owner
	if owner.World != wolf.World || owner.Sneaking || wolf.Moving || wolf.At.Distance(owner.At) <= tooFar {
		return nil
	}
	if err := wolf.ID.Go(owner.At, speed, closeEnough); err != nil {
		return err
	}
	if err := wolf.ID.SetNumber(trips, min(wolf.Trips+1, maxTrips)); err != nil {
		return err
	}
	label, err := wolf.ID.Label()
	if err != nil {
		return err
	}
	fmt.Println(label, "sets off")
	return nil
}
