// Package table reads text tables as people save them, and writes CSV.
package table
