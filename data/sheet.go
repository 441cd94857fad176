package data

// Sheet describes samples in text, one row each.
type Sheet struct {
	Path    string
	Columns []string
	Rows    [][]string
	Lines   []int // of each row in the file, for messages
}
