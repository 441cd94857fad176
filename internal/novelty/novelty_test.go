package novelty_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/folds"
	"example.org/sigspace/internal/gram"
	"example.org/sigspace/internal/novelty"
	"example.org/sigspace/internal/numeric/linalg"
	"example.org/sigspace/internal/oracle"
)

// project finds a position by least squares in input space.
func project(x []float64, train [][]float64, lambda float64) data.Position {
	mean := oracle.Mean(train)
	centred := floats.SubTo(make([]float64, len(x)), x, mean)
	c, minimum := oracle.Damped(oracle.Less(train, mean).T(), centred, lambda)
	floats.AddConst(1/float64(len(train)), c)
	distance := math.Sqrt(minimum)
	return data.Position{Distance: distance, Elevation: math.Asin(distance/floats.Norm(centred, 2)) * 180 / math.Pi, Leverage: floats.Dot(c, c)}
}

func samePosition(t *testing.T, what string, got, want data.Position) {
	t.Helper()
	oracle.Near(t, what, []float64{got.Distance / want.Distance, got.Elevation / want.Elevation, got.Leverage / want.Leverage}, []float64{1, 1, 1}, 1e-6)
}

func locate(fresh, train [][]float64, groups [][]int) []data.Position {
	mean, norms := oracle.Mean(train), make([]float64, len(fresh))
	for i, row := range fresh {
		norms[i] = math.Pow(floats.Distance(row, mean, 2), 2)
	}
	return oracle.Must(novelty.Locate(oracle.Products(train, train), groups, oracle.Products(fresh, train), norms))
}

func TestNewSamplesEqualBruteForce(t *testing.T) {
	for name, x := range oracle.Shapes(oracle.Random(1)) {
		train, fresh := x[:len(x)-3], x[len(x)-3:]
		lambda := novelty.Regularisation * gram.Scale(oracle.Products(train, train))
		for i, got := range locate(fresh, train, nil) {
			samePosition(t, name, got, project(fresh[i], train, lambda))
		}
	}
}

func TestTheEllipsoidEqualsBruteForce(t *testing.T) {
	for name, x := range oracle.Shapes(oracle.Random(3)) {
		train, fresh := x[:len(x)-3], x[len(x)-3:]
		sum, outer, err := gram.Scatter(t.Context(), data.Rows[float64](x), data.Indices(len(train)), x[0])
		if err != nil {
			t.Fatal(err)
		}
		ellipsoid := oracle.Must(novelty.NewEllipsoid(len(train), sum, outer))
		for i, got := range oracle.Must(ellipsoid.Locate(t.Context(), data.Rows[float64](fresh), oracle.Mean(train))) {
			samePosition(t, name, got, project(fresh[i], train, novelty.Regularisation*gram.Scale(oracle.Products(train, train))))
		}
	}
}

func TestAPositionDoesNotDependOnItsCompany(t *testing.T) {
	x := oracle.Noise(oracle.Random(4), 400, 350)
	g, products, norms := oracle.Products(x[:300], x[:300]), oracle.Products(x[300:], x[:300]), slices.Repeat([]float64{400}, 100)
	all := oracle.Must(novelty.Locate(g, nil, products, norms))
	for _, i := range []int{1, 23, 47, 99} {
		if alone := oracle.Must(novelty.Locate(g, nil, products.RowRange(i, i+1), norms))[0]; alone != all[i] {
			t.Errorf("sample %d: %+v alone, and %+v among others", i, alone, all[i])
		}
	}
}

func blocks(samples, size int) [][]int {
	numbers := make([]int, samples)
	for i := range numbers {
		numbers[i] = i / size
	}
	return folds.Members(samples, numbers)
}

func TestLeftOutSamplesWithConfoundsEqualBruteForce(t *testing.T) {
	for name, x := range oracle.Shapes(oracle.Random(2)) {
		values := oracle.Noise(oracle.Random(3), len(x), 2)
		confounds, all := linalg.Wrap(len(x), 2, slices.Concat(values...)), gram.Whole(oracle.Products(x, x))
		confounding, groups := oracle.Must(gram.NewConfounding(confounds)), blocks(len(x), 4)
		g := confounding.Remove(all, confounds).Gram
		got := oracle.Must(novelty.LeaveOut(t.Context(), g, confounding, groups))
		for _, group := range groups {
			if !oracle.Must(novelty.CanLeaveOut(confounding, group)) {
				t.Errorf("%s: %v cannot be left out", name, group)
			}
			train, residuals := folds.HoldOut("", len(x), group).Train, oracle.Noise(oracle.Random(0), len(x), len(x[0]))
			for j := range x[0] {
				var feature []float64
				for _, i := range train {
					feature = append(feature, x[i][j])
				}
				_, fitted := oracle.Ridge(data.Pick(values, train), feature, 0)
				for i := range x {
					residuals[i][j] = x[i][j] - fitted(values[i])
				}
			}
			for _, i := range group {
				samePosition(t, fmt.Sprint(name, ", sample ", i), got[i], project(residuals[i], data.Pick(residuals, train), novelty.Regularisation*gram.Scale(g)))
			}
		}
	}
}

func TestAGroupWithItsOwnLevelCannotBeLeftOut(t *testing.T) {
	confounding := oracle.Must(gram.NewConfounding(linalg.Wrap(6, 1, []float64{1, 1, 0, 0, 0, 0})))
	if oracle.Must(novelty.CanLeaveOut(confounding, []int{0, 1})) || !oracle.Must(novelty.CanLeaveOut(confounding, []int{0, 2})) {
		t.Error("only the group that has all of a level should be refused")
	}
}

func TestLeftOutSamplesEqualBruteForce(t *testing.T) {
	for name, x := range oracle.Shapes(oracle.Random(2)) {
		g := oracle.Products(x, x)
		for _, size := range []int{1, 4, 9} {
			groups := blocks(len(x), size)
			got := oracle.Must(novelty.LeaveOut(t.Context(), g, nil, groups))
			for _, group := range groups {
				others := data.Pick(x, folds.HoldOut("", len(x), group).Train)
				for _, i := range group {
					samePosition(t, fmt.Sprint(name, " in groups of ", size, ", sample ", i), got[i], project(x[i], others, novelty.Regularisation*gram.Scale(g)))
				}
			}
		}
	}
}

// subjects simulates scans: shared factors, a pattern per subject and noise,
// at a level that differs between subjects.
func subjects(random *rand.Rand, factors [][]float64, count, scans int) (x [][]float64) {
	for _, person := range oracle.Noise(random, count, len(factors[0])) {
		level := math.Exp(0.1 * random.NormFloat64())
		for _, scan := range oracle.Noise(random, scans, len(person)) {
			floats.Add(scan, person)
			floats.Scale(level, scan)
			for _, factor := range factors {
				floats.AddScaled(scan, random.NormFloat64(), factor)
			}
			x = append(x, scan)
		}
	}
	return x
}

func calibration(leftOut []data.Position, members [][]int) (c novelty.Calibration) {
	for group, samples := range members {
		c.Add(data.Pick(leftOut, samples), slices.Repeat([]int{group}, len(samples)))
	}
	return c
}

// trial is a simulated study with 20 new subjects, which a test may alter.
type trial struct{ factors, train, fresh [][]float64 }

// alarmRate is the share of new scans that alarm, over many trials.
func alarmRate(t *testing.T, trials, groups, scans int, alter func(*trial)) float64 {
	alarms, total := 0, 0
	for seed := range trials {
		random := oracle.Random(seed)
		s := trial{factors: oracle.Noise(random, 3, 200)}
		s.train, s.fresh = subjects(random, s.factors, groups, scans), subjects(random, s.factors, 20, 1)
		alter(&s)
		members := blocks(len(s.train), len(s.train)/groups)
		alarm := novelty.NewAlarm(calibration(oracle.Must(novelty.LeaveOut(t.Context(), oracle.Products(s.train, s.train), nil, members)), members))
		for _, position := range locate(s.fresh, s.train, members) {
			total++
			if _, novel := alarm.Judge(position); novel {
				alarms++
			}
		}
	}
	return float64(alarms) / float64(total)
}

func TestNormalSubjectsRarelyAlarm(t *testing.T) {
	for _, study := range []struct{ groups, scans int }{{20, 1}, {20, 3}, {20, 6}, {23, 4}, {40, 2}} {
		rate := alarmRate(t, 150, study.groups, study.scans, func(*trial) {})
		t.Logf("%+v: %.1f%% false alarms", study, 100*rate)
		if rate > 0.06 || rate < 0.01 {
			t.Errorf("%+v: %.1f%% false alarms, want at most about 5%%", study, 100*rate)
		}
	}
}

func TestFamiliarSamplesRarelyAlarm(t *testing.T) {
	for name, alter := range map[string]func(*trial){
		"training scans": func(s *trial) { s.fresh = s.train },
		"mixtures": func(s *trial) {
			for i := range s.fresh {
				s.fresh[i] = oracle.Mean(s.train[3*i : 3*i+4])
			}
		},
		"known subjects": func(s *trial) {
			all := s.train
			s.train, s.fresh = nil, nil
			for i := 0; i < len(all); i += 3 {
				s.train, s.fresh = append(s.train, all[i:i+2]...), append(s.fresh, all[i+2])
			}
		},
	} {
		if rate := alarmRate(t, 20, 25, 3, alter); rate > 0.02 {
			t.Errorf("%s: %.0f%% alarms", name, 100*rate)
		}
	}
}

func TestStrangeSamplesAlarm(t *testing.T) {
	for name, spoil := range map[string]func(s *trial, scan []float64){
		"a hot spot":            func(_ *trial, scan []float64) { scan[7] += 40 },
		"extrapolation":         func(s *trial, scan []float64) { floats.AddScaled(scan, 10, s.factors[0]) },
		"a magnified old scan":  func(s *trial, scan []float64) { floats.ScaleTo(scan, 5, s.train[3]) },
		"past a worse old scan": func(s *trial, scan []float64) { scan[7], s.train[0][9] = 40, 500 },
	} {
		rate := alarmRate(t, 20, 25, 2, func(s *trial) {
			for _, scan := range s.fresh {
				spoil(s, scan)
			}
		})
		if rate < 0.95 {
			t.Errorf("%s: only %.0f%% alarms", name, 100*rate)
		}
	}
}

func TestFewSamplesAlarmAboveThemAll(t *testing.T) {
	at := func(distance float64) data.Position { return data.Position{Distance: distance, Leverage: 1} }
	alarm := novelty.NewAlarm(calibration([]data.Position{at(1), at(2), at(3), at(4)}, blocks(4, 1)))
	if p, novel := alarm.Judge(at(4)); p != 0.4 || novel {
		t.Errorf("a tie with the largest: p %g, novel %t", p, novel)
	}
	if p, novel := alarm.Judge(at(4.1)); p != 0.2 || !novel {
		t.Errorf("above the largest: p %g, novel %t", p, novel)
	}
}
