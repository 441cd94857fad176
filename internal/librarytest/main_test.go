// Package librarytest tests the library as its users call it.
package librarytest

import (
	"log"
	"os"
	"testing"
)

// TestMain moves to the module's root, where testdata lies.
func TestMain(m *testing.M) {
	if err := os.Chdir("../.."); err != nil {
		log.Fatal(err)
	}
	m.Run()
}
