// Command sigspace learns from few, very wide samples. Run it for help.
package main

import (
	"os"

	"example.org/sigspace/internal/cli"
)

func main() { os.Exit(cli.Run(os.Args[1:], os.Stdout, os.Stderr)) }
