package data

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
