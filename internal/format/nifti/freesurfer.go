package nifti

import "example.org/sigspace/internal/format/freesurfer"

// parseFreeSurfer reads the header of an MGH or curv file, whose values lie as an image's do.
func parseFreeSurfer(b []byte) (*Header, error) {
	f, err := freesurfer.ParseHeader(b)
	if err != nil {
		return nil, err
	}
	return &Header{Format: f.Format, Grid: f.Grid, Volumes: f.Frames, Overlay: f.IsOverlay(), kind: f.Type, bigEndian: true, slope: 1, offset: f.Offset}, nil
}
