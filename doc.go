// Package sigspace learns from few, very wide samples: brain scans, spectra,
// gene expression.
//
// [Open] reads samples from files, and [FromRows] takes them from memory. [Fit]
// reduces them to a samples × samples Gram matrix, learns and cross-validates
// there, and maps the weights back to features. The [Result] can be saved, and
// [Load] returns its [Model], which predicts new samples and says when one is
// unlike anything that it has seen.
//
// All work heeds its context and uses the cores that GOMAXPROCS allows; no
// result depends on their number. Errors name settings by their command-line
// flags, which match the options' fields.
package sigspace

import "example.org/sigspace/internal/version"

// Version returns the release, or else the version that Go recorded for this module.
func Version() string { return version.String() }
