package input

import (
	"cmp"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/format/cifti"
	"example.org/sigspace/internal/format/freesurfer"
	"example.org/sigspace/internal/format/gifti"
	"example.org/sigspace/internal/format/nifti"
	"example.org/sigspace/internal/geometry"
)

var (
	ciftiExtensions = orGzipped(".dscalar.nii .dtseries.nii .dlabel.nii .dconn.nii .pscalar.nii .ptseries.nii .plabel.nii .pconn.nii")
	giftiExtensions = orGzipped(".func.gii .shape.gii .time.gii .label.gii .surf.gii .gii")
	annotExtensions = orGzipped(".annot")
	labelExtensions = orGzipped(".label")
	mghExtensions   = strings.Fields(".mgz .mgh .mgh.gz")

	surfaceExtensions = slices.Concat(ciftiExtensions, giftiExtensions, annotExtensions, labelExtensions)
)

// surfaceFile describes the maps in a file of any of the formats.
type surfaceFile struct {
	path            string
	brain           *data.Brain
	maps            int
	format, storage string
	single          bool           // float32 holds its values
	names           []string       // of the maps; may be nil
	labels          map[int]string // of the first map; nil unless it is one of labels

	// What the formats' readers need again.
	header *nifti.Header
	cifti  *cifti.File
	gifti  *gifti.File
}

// surfaceReader holds one worker's buffers.
type surfaceReader struct {
	packed nifti.Reader
	gifti  gifti.Reader
}

var errMesh = errors.New("this is a mesh, which holds no samples; give it with --mesh to draw maps on it")

func (r *surfaceReader) describe(ctx context.Context, path string) (f *surfaceFile, err error) {
	if _, err := os.Stat(path); err != nil {
		return nil, inFile(path, err)
	}
	defer r.packed.Close()
	switch start := firstBytes(path); {
	case freesurfer.IsMesh(start):
		err = errMesh
	case endsIn(path, annotExtensions...):
		err = errors.New("this is an annotation, which holds no samples; give it with --atlas or --mask")
	case endsIn(path, labelExtensions...):
		err = errors.New("this is a list of vertices, which holds no samples; give it with --mask")
	case gifti.Is(start) || endsIn(path, giftiExtensions...):
		f, err = r.describeGIFTI(ctx, path)
	case nifti.IsCIFTI(start) || endsIn(path, ciftiExtensions...):
		f, err = r.describeCIFTI(ctx, path)
	case freesurfer.HasHeader(start):
		f, err = r.describeFreeSurfer(ctx, path)
	default:
		err = errors.New("this is no CIFTI, GIFTI, MGH or curv file; check the file, and give surfaces only with other surfaces")
	}
	if err != nil {
		return nil, inFile(path, err)
	}
	f.path = path
	if f.header != nil {
		f.storage, f.single = f.header.Storage(), f.header.FitsFloat32()
	}
	return f, nil
}

func (r *surfaceReader) describeGIFTI(ctx context.Context, path string) (*surfaceFile, error) {
	g, err := r.gifti.Describe(ctx, path)
	switch {
	case err != nil:
		return nil, err
	case g.Maps == 0 && g.HasMesh:
		return nil, errMesh
	case g.Maps == 0:
		return nil, errors.New("it has no array with a value for each vertex, and so no samples; give a .func.gii or .shape.gii file")
	}
	structure := cmp.Or(g.Structure, geometry.CortexNamedIn(path, freesurferSource(g.Title)))
	return &surfaceFile{
		brain: data.WholeSurface(data.GIFTI, structure, g.Vertices), maps: g.Maps, format: data.GIFTI,
		storage: g.Storage(), single: g.FitsFloat32(), names: g.Names, labels: g.Labels, gifti: g,
	}, nil
}

// freesurferSource returns an array's title if it is the path that FreeSurfer converted it from. Other titles name tasks, such as "left".
func freesurferSource(title string) string {
	if name := filepath.Base(title); strings.HasPrefix(name, "lh.") || strings.HasPrefix(name, "rh.") {
		return name
	}
	return ""
}

func (r *surfaceReader) describeCIFTI(ctx context.Context, path string) (*surfaceFile, error) {
	c, err := cifti.Open(ctx, &r.packed, path)
	if err != nil {
		return nil, err
	}
	f := &surfaceFile{brain: c.Brain, maps: c.Maps, format: "CIFTI-2", names: c.Names, header: c.Header, cifti: c}
	if c.Labels != nil {
		f.labels = c.Labels[0]
	}
	c.Brain = nil // so that only f keeps it alive
	return f, nil
}

func (r *surfaceReader) describeFreeSurfer(ctx context.Context, path string) (*surfaceFile, error) {
	h, err := r.packed.Open(ctx, path)
	if err != nil {
		return nil, err
	}
	if !h.Overlay {
		return nil, errors.New("this is a volume (" + describeGrid(&h.Grid) + ") and no surface; give data of one kind")
	}
	brain := data.WholeSurface(data.FreeSurfer, geometry.CortexNamedIn(path), h.Grid.Size())
	brain.Grid = &h.Grid
	return &surfaceFile{brain: brain, maps: h.Volumes, format: h.Format, header: h}, nil
}

// readMaps fills each row with one of a file's maps at some positions, both in ascending order.
func readMaps[T data.Float](ctx context.Context, r *surfaceReader, f *surfaceFile, rows [][]T, maps []int, positions []int32) error {
	if f.gifti != nil {
		now, err := gifti.Read(ctx, &r.gifti, f.path, rows, maps, positions)
		if err == nil && (now.Maps != f.maps || now.Vertices != f.gifti.Vertices) {
			return errChanged
		}
		return err
	}
	defer r.packed.Close()
	open := r.packed.Open
	if f.cifti != nil {
		open = r.packed.OpenCIFTI
	}
	header, err := open(ctx, f.path)
	switch {
	case err != nil:
		return err
	case *header != *f.header:
		return errChanged
	case f.cifti != nil:
		err = cifti.Read(ctx, &r.packed, f.cifti, rows, maps, positions)
	default:
		err = nifti.ReadEach(ctx, &r.packed, rows, maps, positions)
	}
	if err != nil {
		return err
	}
	return r.packed.Verify(ctx)
}
