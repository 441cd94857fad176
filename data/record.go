package data

// Reading records how a set's samples and features were chosen from its files.
type Reading struct {
	// Selections has one entry for each time that conditions chose among the samples.
	Selections []Selection `json:"selections,omitempty"`
	// Earlier is the number of leading samples that came from a saved model, to which the others were added.
	Earlier   int  `json:"earlier_samples,omitempty"`
	Simulated bool `json:"simulated,omitempty"`
	// Blocks has an entry for each block of features, or one if there are no blocks. It may be nil.
	Blocks []BlockReading `json:"blocks,omitempty"`
}

// Block returns the entry of a block, which is zero if there is none.
func (r Reading) Block(b int) BlockReading {
	if b >= len(r.Blocks) {
		return BlockReading{}
	}
	return r.Blocks[b]
}

// Columns names those that the selections went by.
func (r Reading) Columns() (columns []string) {
	for _, selection := range r.Selections {
		for _, c := range selection.Where {
			columns = append(columns, c.Column)
		}
	}
	return columns
}

// Selection is the samples that met some conditions.
type Selection struct {
	Where []Condition `json:"where"`
	Kept  int         `json:"kept"`
	Of    int         `json:"of"`
}

// Condition holds where a column has one of some values or, if it is negated, none. The empty value is a missing one.
type Condition struct {
	Column  string   `json:"column"`
	Negated bool     `json:"negated,omitempty"`
	Values  []string `json:"values"`
}

// BlockReading records what was left out of one kind of features.
type BlockReading struct {
	// Mask is the name of its file, with any choice of labels or a threshold after a colon.
	Mask          string    `json:"mask,omitempty"`
	MaskResampled bool      `json:"mask_resampled,omitempty"`
	Dropped       []Dropped `json:"dropped,omitempty"`
}

// Dropped is some parts of the files that were not read.
type Dropped struct {
	Thing  string   `json:"thing"`           // "row", "column", "node" or "feature"
	Count  int      `json:"count,omitempty"` // 0 if Names are patterns, whose matches were not counted
	Names  []string `json:"names"`           // the first few
	Reason string   `json:"reason"`          // to follow the things, as in "that repeated the target"
}

// Record says what an analysis read, and how it prepared that.
type Record struct {
	Selections []Selection `json:"selections,omitempty"`
	Earlier    int         `json:"earlier_samples,omitempty"` // as in [Reading]
	Simulated  bool        `json:"simulated,omitempty"`
	// Samples are those that were chosen, before any were averaged.
	Samples int           `json:"samples"`
	Blocks  []BlockRecord `json:"blocks"` // one without a name, if there are no blocks
	// LeastPresent is the number of samples that must have a feature for it to be learned from.
	LeastPresent int  `json:"least_present,omitempty"`
	Filled       int  `json:"filled,omitempty"`  // the missing values of the features that are learned from
	Imputed      bool `json:"imputed,omitempty"` // whether a step filled them, and not the training mean
}

// BlockRecord is the part of a record for one kind of features.
type BlockRecord struct {
	Name string `json:"name,omitempty"`
	Kind Kind   `json:"kind"`
	BlockReading
	Features int `json:"features"`         // that were read
	Prepared int `json:"prepared"`         // those that are left after the steps that are not learned
	Places   int `json:"places,omitempty"` // in a whole image or surface
	// Background says that the places which are no features were blank in every sample.
	Background bool      `json:"background,omitempty"`
	Shape      []int     `json:"shape,omitempty"`      // of an image or a picture
	VoxelSize  []float64 `json:"voxel_size,omitempty"` // in millimetres
	Nodes      int       `json:"nodes,omitempty"`      // of symmetric matrices
	Resampled  int       `json:"resampled,omitempty"`  // the samples that were interpolated
	Steps      []Step    `json:"steps,omitempty"`
}

// Step is one step of preparation.
type Step struct {
	Step        string `json:"step"`        // as it is typed
	Description string `json:"description"` // to follow "prepared by"
	// Learned is set if it is fitted to the training samples of each fold.
	Learned bool `json:"learned,omitempty"`
	// WholeLevels is set if it sees all samples of a level, even those that no condition chose.
	WholeLevels bool `json:"whole_levels,omitempty"`
}
