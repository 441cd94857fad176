// Command sigspace learns from few, very wide samples. Run it for help.
package main

import (
	"os"

	"example.org/sigspace/internal/cli"
	"example.org/sigspace/internal/memory"
)

func main() {
	memory.Pace(16 << 20)
	os.Exit(cli.Run(os.Args[1:], os.Stdout, os.Stderr))
}
