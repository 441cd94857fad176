package figure

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/spatial/r3"

	"example.org/sigspace/data"
)

// brightest is the light on a face that looks at the lamp. Few steps make a small page.
const brightest = 63

// canvas holds, for each pixel, the nearest point of a mesh.
type canvas struct {
	width    int
	light    []byte  // 0 where there is no mesh
	features []int32 // of the nearest vertex, or -1
	nearness []float32
}

func newCanvas(width, height int) *canvas {
	pixels := width * height
	return &canvas{width, make([]byte, pixels), slices.Repeat([]int32{-1}, pixels), slices.Repeat([]float32{-math.MaxFloat32}, pixels)}
}

func bounds(mesh *data.Mesh) (low, high [3]float32) {
	low, high = mesh.Points[0], mesh.Points[0]
	for _, point := range mesh.Points {
		for axis, v := range point {
			low[axis], high[axis] = min(low[axis], v), max(high[axis], v)
		}
	}
	return low, high
}

// draw fills the view's rectangle, whose top is given, and touches no pixel outside it.
func (c *canvas) draw(v view, top int) {
	const margin = 2
	low, high := bounds(v.Mesh)
	extent := func(axis int) float64 { return max(float64(high[axis])-float64(low[axis]), 1e-30) }
	zoom := min((viewWidth-2*margin)/extent(v.across), (viewHeight-2*margin)/extent(v.up))
	points := make([]r3.Vec, len(v.Mesh.Points)) // in pixels: x to the right, y down, z to the reader
	for i, p := range v.Mesh.Points {
		offCentre := func(axis int) float64 { return zoom * (float64(p[axis]) - (float64(low[axis])+float64(high[axis]))/2) }
		points[i] = r3.Vec{
			X: viewWidth/2 + v.sign*offCentre(v.across),
			Y: float64(top) + viewHeight/2 - offCentre(v.up),
			Z: v.sign * offCentre(v.toward),
		}
	}
	light := lightAt(points, v.Mesh.Triangles)
	for _, corners := range v.Mesh.Triangles {
		c.fill(corners, points, light, v.Features)
	}
}

// lightAt shades each vertex by its mean normal, under a lamp a little above the reader.
func lightAt(points []r3.Vec, triangles [][3]int32) []float64 {
	const ambient = 0.35
	normals, light, lamp := make([]r3.Vec, len(points)), make([]float64, len(points)), r3.Unit(r3.Vec{Y: -0.3, Z: 1})
	for _, t := range triangles {
		normal := r3.Cross(r3.Sub(points[t[1]], points[t[0]]), r3.Sub(points[t[2]], points[t[0]]))
		for _, corner := range t {
			normals[corner] = r3.Add(normals[corner], normal)
		}
	}
	for i, normal := range normals {
		light[i] = ambient
		if facing := math.Abs(r3.Dot(normal, lamp)) / r3.Norm(normal); facing > 0 { // meshes differ in which way their triangles turn
			light[i] += (1 - ambient) * facing
		}
	}
	return light
}

// fill draws a triangle. A pixel takes its nearest corner's feature, so that no value is shown which no vertex has.
func (c *canvas) fill(corners [3]int32, points []r3.Vec, light []float64, features []int32) {
	const seam = -1e-9 // so that rounding leaves no pixel between two triangles
	p, q, r := points[corners[0]], points[corners[1]], points[corners[2]]
	area := (q.X-p.X)*(r.Y-p.Y) - (r.X-p.X)*(q.Y-p.Y)
	for y := math.Ceil(min(p.Y, q.Y, r.Y)); y <= max(p.Y, q.Y, r.Y) && area != 0; y++ {
		for x := math.Ceil(min(p.X, q.X, r.X)); x <= max(p.X, q.X, r.X); x++ {
			ofQ, ofR := ((x-p.X)*(r.Y-p.Y)-(r.X-p.X)*(y-p.Y))/area, ((q.X-p.X)*(y-p.Y)-(x-p.X)*(q.Y-p.Y))/area
			shares, pixel := [3]float64{1 - ofQ - ofR, ofQ, ofR}, int(y)*c.width+int(x)
			nearness := float32(shares[0]*p.Z + ofQ*q.Z + ofR*r.Z)
			if inside := min(shares[0], ofQ, ofR) >= seam; !inside || nearness <= c.nearness[pixel] {
				continue
			}
			c.nearness[pixel], c.features[pixel] = nearness, features[corners[slices.Index(shares[:], slices.Max(shares[:]))]]
			c.light[pixel] = byte(math.Round(brightest * (shares[0]*light[corners[0]] + ofQ*light[corners[1]] + ofR*light[corners[2]])))
		}
	}
}
