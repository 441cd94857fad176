// Package npy reads and writes NumPy's .npy arrays.
package npy

const magic = "\x93NUMPY"
