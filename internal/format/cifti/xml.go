package cifti

import "encoding/xml"

// The values of attributes.
const (
	indexType       = "CIFTI_INDEX_TYPE_"
	brainModels     = indexType + "BRAIN_MODELS"
	parcels         = indexType + "PARCELS"
	scalars         = indexType + "SCALARS"
	labels          = indexType + "LABELS"
	surfaceModel    = "CIFTI_MODEL_TYPE_SURFACE"
	voxelModel      = "CIFTI_MODEL_TYPE_VOXELS"
	structurePrefix = "CIFTI_STRUCTURE_"
	millimetres     = -3 // as an exponent of metres
)

// document is the XML of a file, as it is read and written.
type document struct {
	XMLName xml.Name `xml:"CIFTI"`
	Version string   `xml:",attr"`
	Axes    []axis   `xml:"Matrix>MatrixIndicesMap"`
}

type axis struct {
	Dimensions string `xml:"AppliesToMatrixDimension,attr"`
	Type       string `xml:"IndicesMapToDataType,attr"`
	Volume     *volume
	Maps       []namedMap   `xml:"NamedMap"`
	Models     []brainModel `xml:"BrainModel"`
	Surfaces   []surface    `xml:"Surface"`
	Parcels    []parcel     `xml:"Parcel"`
}

type namedMap struct {
	MapName    string
	LabelTable *struct{ Label []label }
}

type label struct {
	Key  int    `xml:",attr"`
	Name string `xml:",chardata"`
}

type volume struct {
	Shape  string `xml:"VolumeDimensions,attr"`
	Affine struct {
		MeterExponent int    `xml:",attr"`
		Rows          string `xml:",chardata"`
	} `xml:"TransformationMatrixVoxelIndicesIJKtoXYZ"`
}

type brainModel struct {
	IndexOffset             int    `xml:",attr"`
	IndexCount              int    `xml:",attr"`
	ModelType               string `xml:",attr"`
	BrainStructure          string `xml:",attr"`
	SurfaceNumberOfVertices int    `xml:",attr,omitempty"`
	VertexIndices           []byte `xml:",omitempty"`
	VoxelIndicesIJK         []byte `xml:",omitempty"`
}

type surface struct {
	BrainStructure          string `xml:",attr"`
	SurfaceNumberOfVertices int    `xml:",attr"`
}

type parcel struct {
	Name            string `xml:",attr"`
	Vertices        []vertices
	VoxelIndicesIJK []byte `xml:",omitempty"`
}

type vertices struct {
	BrainStructure string `xml:",attr"`
	Indices        []byte `xml:",chardata"`
}
