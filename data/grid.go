package data

// Grid places the voxels of an image in the world.
type Grid struct {
	Shape  [3]int        `json:"shape"`
	Affine [3][4]float64 `json:"affine"` // from voxel indices to world coordinates
}
