// Package librarytest tests the library as its users call it.
package librarytest

import (
	"log"
	"os"
	"testing"

	"example.org/sigspace/internal/memory"
)

// TestMain moves to the module's root, where testdata lies.
func TestMain(m *testing.M) {
	if err := os.Chdir("../.."); err != nil {
		log.Fatal(err)
	}
	memory.Pace(64 << 20) // thousands of small fits would spend half their time collecting
	m.Run()
}
