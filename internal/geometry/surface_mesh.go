package geometry

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/format/freesurfer"
	"example.org/sigspace/internal/format/gifti"
)

// hemispheres are the ways in which names tell the side, the surest first: BIDS's, FreeSurfer's and the HCP's.
// The last ones may as well name a task, so they count only where nothing else does.
var hemispheres = []*regexp.Regexp{
	regexp.MustCompile(`(?i)hemi[-_]([lr])`),
	regexp.MustCompile(`(?:^|\.)([lr])h\.`),
	regexp.MustCompile(`(?:^|\.)([LR])\.`),
	regexp.MustCompile(`(?i)(?:^|[-_. ])([lr])h(?:$|[-_. ])`),
	regexp.MustCompile(`(?i)(?:^|[-_. ])(left|right)(?:$|\.)`),
	regexp.MustCompile(`(?:^|[-_])([LR])(?:$|\.)`),
}

// CortexNamedIn returns the cortex that the names of some files or blocks tell, or "" if they tell none.
func CortexNamedIn(paths ...string) string {
	for _, pattern := range hemispheres {
		for _, path := range paths {
			if match := pattern.FindStringSubmatch(filepath.Base(path)); match != nil {
				if strings.EqualFold(match[1][:1], "l") {
					return data.LeftCortex
				}
				return data.RightCortex
			}
		}
	}
	return ""
}

// WithoutHemisphere returns a path less the letter or word by which its file's name tells the hemisphere.
func WithoutHemisphere(path string) string {
	folder, name := filepath.Split(path)
	for _, pattern := range hemispheres {
		if at := pattern.FindStringSubmatchIndex(name); at != nil {
			return folder + name[:at[2]] + name[at[3]:]
		}
	}
	return path
}

// WithMeshes returns a copy of a space whose Figures draw on the meshes in some files, each on the
// surfaces that it fits. Without files it returns the space. Call it before any work, too, to check them.
func WithMeshes(space *data.Space, paths []string) (*data.Space, error) {
	if len(paths) == 0 {
		return space, nil
	}
	var surfaces []*data.Structure
	if space != nil {
		space = space.Clone()
		surfaces = surfacesOf(space)
	}
	if surfaces == nil {
		return nil, errors.New("--mesh is for samples on a surface, and these are not; leave it out")
	}
	var unused error
	pathOf, sides := map[*data.Structure]string{}, map[*data.Structure]string{}
	for _, path := range paths {
		mesh, err := readMesh(path)
		if err != nil {
			return nil, fmt.Errorf("--mesh %s: %w", path, err)
		}
		fitting, err := mesh.fitting(surfaces)
		if errors.Is(err, errOtherSide) { // both meshes are commonly given, whichever hemisphere is studied
			unused = fmt.Errorf("--mesh %s: %w", path, err)
		} else if err != nil {
			return nil, fmt.Errorf("--mesh %s: %w", path, err)
		}
		for _, s := range fitting {
			if s.Mesh != nil {
				return nil, fmt.Errorf("--mesh %s: it and %s both fit the samples' %s; give one mesh for each hemisphere, and start the samples' names with lh. or rh. if they do not tell theirs", path, pathOf[s], s.Title())
			}
			s.Mesh, pathOf[s], sides[s] = mesh.Mesh, path, cmp.Or(s.Name, mesh.Name)
		}
	}
	for s, side := range sides {
		s.Name = side
	}
	if len(sides) == 0 {
		return nil, unused
	}
	return space, nil
}

// CheckMeshes reports files that hold no mesh, while the samples are not known yet.
func CheckMeshes(paths []string) error {
	for _, path := range paths {
		if _, err := readMesh(path); err != nil {
			return fmt.Errorf("--mesh %s: %w", path, err)
		}
	}
	return nil
}

func surfacesOf(space *data.Space) (surfaces []*data.Structure) {
	for _, block := range space.Blocks {
		surfaces = append(surfaces, surfacesOf(block.Space)...)
	}
	for k := 0; space.Brain != nil && k < len(space.Brain.Structures); k++ {
		if s := &space.Brain.Structures[k]; s.Vertices > 0 {
			surfaces = append(surfaces, s)
		}
	}
	return surfaces
}

// meshFile is a whole surface with its mesh.
type meshFile data.Structure

func readMesh(path string) (*meshFile, error) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return nil, errors.New("there is no such file; name a mesh such as lh.inflated or L.inflated.surf.gii")
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	m, title := new(meshFile), ""
	if m.Mesh, err = freesurfer.ReadMesh(file); errors.Is(err, freesurfer.ErrNoMesh) {
		var described *gifti.File
		if m.Mesh, described, err = gifti.ReadMesh(context.Background(), path); err == nil {
			m.Name, title = described.Structure, described.Title
		}
	}
	if errors.Is(err, gifti.ErrNotGIFTI) {
		return nil, errors.New("this is no mesh; give a GIFTI surface, or one of FreeSurfer's such as lh.inflated")
	} else if err != nil {
		return nil, err
	}
	m.Name, m.Vertices = cmp.Or(m.Name, CortexNamedIn(path, title)), len(m.Mesh.Points)
	astray := func(corners [3]int32) bool {
		return slices.Min(corners[:]) < 0 || int(slices.Max(corners[:])) >= m.Vertices
	}
	nowhere := func(p [3]float32) bool { return !data.Finite(float64(p[0]) + float64(p[1]) + float64(p[2])) }
	if len(m.Mesh.Triangles) == 0 || slices.ContainsFunc(m.Mesh.Triangles, astray) || slices.ContainsFunc(m.Mesh.Points, nowhere) {
		return nil, errors.New("its triangles do not all join finite points of its own; the file is damaged, so make or copy it again")
	}
	return m, nil
}

var errOtherSide = errors.New("give the mesh of the samples' hemisphere")

// fitting picks the surfaces that the mesh is of. Left and right are never guessed.
func (m *meshFile) fitting(surfaces []*data.Structure) ([]*data.Structure, error) {
	sided := slices.DeleteFunc(slices.Clone(surfaces), func(s *data.Structure) bool { return !s.MayBe(m.Name) })
	if len(sided) == 0 {
		return nil, fmt.Errorf("it is of the %s, and the samples are of the %s; %w", data.Structure(*m).Title(), surfaces[0].Title(), errOtherSide)
	}
	fitting := slices.DeleteFunc(slices.Clone(sided), func(s *data.Structure) bool { return s.Vertices != m.Vertices })
	if len(fitting) == 0 {
		return nil, fmt.Errorf("it has %d vertices, and the samples' %s has %d; give the mesh of their template", m.Vertices, sided[0].Title(), sided[0].Vertices)
	}
	if m.Name == "" && slices.ContainsFunc(fitting, func(s *data.Structure) bool { return s.Name == "" || s.Name != fitting[0].Name }) {
		return nil, errors.New("it does not say which hemisphere it is of; start its name with lh. or rh. to say so")
	}
	return fitting, nil
}
