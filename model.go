package sigspace

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"example.org/sigspace/internal/novelty"
	"example.org/sigspace/internal/prep"
	"example.org/sigspace/internal/store"
)

// Model predicts new samples. It never changes once made, so several goroutines
// may use it at a time.
type Model struct {
	saved    saved
	dir      string // that it was loaded from
	training *Set   // that it was fitted on in this process
}

// Load reads the model of a saved result.
func Load(dir string) (*Model, error) {
	path := filepath.Join(dir, modelFile)
	if filepath.Base(dir) == modelFile {
		dir, path = filepath.Dir(dir), dir
	}
	content, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrPermission) {
		return nil, fmt.Errorf("%w; a result that can give its samples away is readable by its owner alone", err)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: holds no %s; name the --out folder of fit, pca or subspace", dir, modelFile)
	}
	m := &Model{dir: dir}
	if err = store.ReadArchive(content, &m.saved); err == nil && !m.saved.consistent() {
		err = store.ErrDamaged
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return m, nil
}

func (m *Model) chain() prep.Chain {
	chain, _ := prep.Parse(m.saved.study().Prep) // checked when the model was made or loaded
	return chain
}

// Classes returns the classes in the order of a prediction's probabilities, or
// nil if the target is a number.
func (m *Model) Classes() []string { return slices.Clone(m.saved.Classes) }

// Coordinates names the values of a prediction's Coordinates, such as "pc1".
func (m *Model) Coordinates() []string { return slices.Clone(m.saved.Forms[:m.saved.Coordinates]) }

// Embedded reports whether the result that the model came from holds its training samples.
func (m *Model) Embedded() bool { return m.saved.Embedded }

// AlarmNotes says what limits the alarm's promise of at most 5% false alarms.
func (m *Model) AlarmNotes() []string {
	groups := len(m.saved.Alarm.Members())
	if groups >= novelty.EnoughGroups {
		return nil
	}
	unit := "samples"
	if groups < len(m.saved.Alarm.Groups) {
		unit = "groups"
	}
	return []string{fmt.Sprintf("The alarm rests on only %d %s; with fewer than %d, more than 5%% of normal samples may raise it.", groups, unit, novelty.EnoughGroups)}
}
