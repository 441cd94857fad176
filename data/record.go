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

// HeldOut says what the outer folds test a model on, and so what its score speaks for.
type HeldOut struct {
	// Units are held out whole. If their Column is empty, they are single samples. Count has only those that are tested.
	Units
	Samples    int    `json:"samples"`               // that are tested
	FoldColumn string `json:"fold_column,omitempty"` // if the sheet gave the folds
	Stratified bool   `json:"stratified,omitempty"`  // whether folds that were dealt keep the classes' shares
	// Inner is what intervals leave out besides, if each of these holds several groups or samples.
	Inner string `json:"inner,omitempty"`
	// Subjects and Sites are nil unless the name of a column says that it holds them. They lack that name, since a result
	// holds no column that the user did not ask for.
	Subjects *Units `json:"subjects,omitempty"`
	Sites    *Units `json:"sites,omitempty"`
	// Later is set if a column of times shows that the test samples of a single split follow all training ones.
	Later bool `json:"later,omitempty"`
	// PartsCopies is set if the sheet's folds put identical samples on both sides.
	PartsCopies bool `json:"parts_copies,omitempty"`
}

// Units are the levels of a column.
type Units struct {
	Column string `json:"column,omitempty"`
	Noun   string `json:"noun"` // for one of them, such as "run"; "group" if the column's name does not tell
	Count  int    `json:"count"`
	// Shared is set if some fold has one of them among both its training and its test samples.
	Shared bool `json:"shared,omitempty"`
}

// MapTest describes the test of each feature.
type MapTest struct {
	Draws       int    `json:"draws"`          // of the bootstrap, and the most permutations
	Unit        string `json:"unit,omitempty"` // the column of its clusters; empty if samples are
	Significant int    `json:"significant"`    // the features with a corrected p of at most 0.05 in some map
}

// AtlasRecord describes the atlas of a result.
type AtlasRecord struct {
	Files   []string `json:"files,omitempty"`
	Regions int      `json:"regions"`
}

// Worry is a warning, or a note that a reader must not miss.
type Worry struct {
	// Gravity is 4 if the score should not be trusted, 3 if something else may explain it, 2 if it
	// needs care, and else 1.
	Gravity int    `json:"gravity"`
	Gist    string `json:"gist,omitempty"` // a clause for the verdict, from a gravity of 2 on
	Text    string `json:"text"`
}
