package figure

import (
	"cmp"
	"encoding/json"
	"html/template"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/parallel"
)

// mapDrawing is what [Viewer], [Surfaces], [Gallery] and [Matrix] share. Each arranges
// the features in cells, and maps.js colours those as the reader chooses.
type mapDrawing struct {
	class  string // by which the arrangement's script finds it
	layout any    // what that script reads
	thing  string // what a feature is called
	maps   []Map
	cells  cells
	// overAnatomy hides weak values at first, so that what lies under them can be seen.
	overAnatomy bool
	findPeaks   PeakFinder                 // may be nil
	headings    []string                   // of where a peak lies; nil for no table
	where       func(feature int) []string // under those headings
}

// PeakFinder lists the features that stand out, the strongest first. Strengths are 0 where there is no finding.
type PeakFinder func(strengths []float64) []int

// packedMaps is what maps.js reads, which documents the fields.
type packedMaps struct {
	Layout      any           `json:"layout"`
	Headings    []string      `json:"headings"`
	Thing       string        `json:"thing"`
	ByRegion    bool          `json:"byRegion"`
	Features    int           `json:"features"`
	Level       float64       `json:"level"`
	Scales      []packedScale `json:"scales"`
	Views       []packedView  `json:"views"`
	Fields      []packedField `json:"fields"`
	PValues     []float32     `json:"pValues"`
	Regions     []string      `json:"regions,omitempty"`
	RegionCells [][]byte      `json:"regionCells,omitempty"`
}

type packedScale struct {
	Title     string  `json:"title"`
	Type      string  `json:"type"`
	Floor     float64 `json:"floor"`
	End       float64 `json:"end"`
	Extreme   float64 `json:"extreme"`
	Threshold float64 `json:"threshold"`
	Step      float64 `json:"step"`
	Palette   []byte  `json:"palette"`
}

type packedView struct {
	Title     string      `json:"title"`
	Each      string      `json:"each"`
	Scale     int         `json:"scale"`
	Tested    bool        `json:"tested"`
	OwnPlaces bool        `json:"ownPlaces"`
	Maps      []packedMap `json:"maps"`
	of        []Map
}

type packedMap struct {
	Name   string       `json:"name"`
	Short  string       `json:"short"`
	Signs  []string     `json:"signs"`
	Values int          `json:"values"`
	P      int          `json:"p"`
	Peaks  []packedPeak `json:"peaks"`
}

type packedPeak struct {
	Cell   int      `json:"cell"`
	Where  []string `json:"where,omitempty"`
	Region string   `json:"region,omitempty"`
	Value  float64  `json:"value"`
	P      float32  `json:"p,omitempty"`
}

func (m mapDrawing) markup() template.HTML {
	var d drawing
	d.add(`<div class="maps %s"><div class="controls">`, m.class)
	d.add(`<label><span>Map</span> <select name="view"></select></label><label><span></span> <select name="map"></select></label>`)
	d.add(`<label><span></span> <input name="threshold" type="number" step="any"></label><input name="slider" type="range" aria-label="Threshold">`)
	d.add(`<label><span>Colours end at</span> <input name="end" type="number" step="any"></label>`)
	d.add(`<label><input name="all" type="checkbox" checked> <span>Show the others too</span></label></div><p class="reading" aria-live="polite"></p>`)
	d.open(fullWidth, 0)
	d.add(`<g tabindex="0" role="application" aria-label="The map. The arrow keys, Page Up and Page Down move the crosshair."></g></svg>`)
	if m.headings != nil && !m.maps[0].ByRegion {
		d.add(`<div class="table peaks" data-per-page="8"><div class="scroll"><table><thead><tr></tr></thead><tbody></tbody></table></div></div>`)
	}
	text, _ := json.Marshal(m.pack()) // of finite numbers; it escapes <, so no name can end the script
	d.add(`<script type="application/json">%s</script></div>`, text)
	return d.done()
}

func (m mapDrawing) pack() packedMaps {
	all := packedMaps{Layout: m.layout, Headings: m.headings, Thing: m.thing, ByRegion: m.maps[0].ByRegion, Features: floats.Count(data.Finite, m.maps[0].Values), Level: Level, PValues: distinctPValues(m.maps)}
	var significant []packedView
	for _, kind := range byScale(ShareScales(m.maps)) {
		first := kind[0]
		view := packedView{Title: first.Title, Each: first.Each, Scale: len(all.Scales), OwnPlaces: first.OwnPlaces, of: kind}
		view.Tested = first.Scale == PValues
		all.Scales, all.Views = append(all.Scales, m.scaleOf(first.Kind)), append(all.Views, view)
		if first.P != nil {
			view.Title, view.Tested = view.Title+" where significant", true
			significant = append(significant, view)
		}
	}
	all.Views = append(significant, all.Views...)

	fields := fieldPacker{pValues: all.PValues}
	for v := range all.Views {
		view := &all.Views[v]
		names := make([]string, len(view.of))
		view.Maps = make([]packedMap, len(view.of))
		for k, one := range view.of {
			features := m.cells.shown(func() []float64 { return one.strengths(view.Tested) })
			packed := packedMap{Name: one.Name, Signs: one.signs(), P: -1}
			if packed.Values = fields.add(one.Values, features, all.Scales[view.Scale].Step); one.Scale == PValues {
				packed.P = packed.Values
			} else if one.P != nil {
				packed.P = fields.add(one.P, features, 0)
			}
			view.Maps[k], names[k] = packed, one.Name
		}
		short := ShortNames(names)
		parallel.Each(len(view.of), func(_, k int) { view.Maps[k].Short, view.Maps[k].Peaks = short[k], m.peaks(view.of[k], view.Tested) })
	}
	all.Fields = fields.pack()
	all.Regions, all.RegionCells = packRegions(RegionsOf(m.maps), m.cells.features)
	return all
}

// signs has the words for the two ends of the colour bar.
func (m Map) signs() []string {
	if m.Signs == nil {
		return []string{m.FloorName, ""}
	}
	negative, positive := m.Signs(m.Name)
	return []string{negative, positive}
}

// scaleOf gives a kind round numbers for the end of its colours and for its first threshold.
func (m mapDrawing) scaleOf(k Kind) packedScale {
	const hiddenShare = 0.25
	scale := packedScale{Title: k.Title, Type: [...]string{"signed", "rising", "p"}[k.Scale], Floor: k.Floor, Palette: k.palette()}
	if k.Scale == PValues {
		scale.End = min(0.01, math.Pow10(int(math.Floor(1e-3-k.reach.strongest)))) // 1 in 1,001 is 0.001
		scale.Extreme = max(scale.End, math.Pow(10, -k.reach.strongest))
		return scale
	}
	end := k.reach.strongest
	if !m.overAnatomy || k.OwnPlaces { // where one extreme map would leave all others pale
		end = k.reach.median
	}
	scale.End, scale.Extreme = cmp.Or(roundUp(k.Floor+cmp.Or(end, 1-k.Floor)), 1), k.Floor+k.reach.strongest
	scale.Step = stepFor(cmp.Or(k.Floor+max(k.reach.weakest, k.reach.strongest/1e5), 1), len(m.maps)*m.cells.count)
	if scale.Threshold = k.Floor; m.overAnatomy {
		scale.Threshold += hiddenShare * k.reach.weakest
	}
	scale.Threshold = cmp.Or(k.Threshold, roundUp(scale.Threshold))
	return scale
}

// roundUp keeps two digits of a number that is not negative.
func roundUp(v float64) float64 {
	if v < 1e-300 {
		return 0
	}
	unit := math.Pow(10, math.Floor(math.Log10(v))-1)
	return min(unit*math.Ceil(v/unit-1e-9), math.MaxFloat64)
}

// palette has the red, green and blue of 255 colours, from one end of the scale to the other.
func (k Kind) palette() (channels []byte) {
	for i := range 255 {
		var c color.NRGBA
		if k.Scale == Signed {
			c = diverging(float64(i-127) / 127)
		} else {
			c = sequential(float64(i) / 254)
		}
		channels = append(channels, c.R, c.G, c.B)
	}
	return channels
}

func (m mapDrawing) peaks(of Map, tested bool) []packedPeak {
	features, regions := of.Peaks, RegionsOf([]Map{of})
	if features == nil && m.findPeaks != nil {
		features = m.findPeaks(of.strengths(tested))
	}
	features = slices.DeleteFunc(slices.Clone(features), func(j int) bool { return !data.Finite(of.Values[j]) })
	peaks := make([]packedPeak, len(features))
	for i, j := range features {
		peaks[i] = packedPeak{Cell: m.cells.holding(j), Value: of.Values[j]}
		if p := of.pValues(); p != nil {
			peaks[i].P = float32(p[j])
		}
		if m.where != nil {
			peaks[i].Where = m.where(j)
		}
		if regions != nil {
			peaks[i].Region = regions[j]
		}
	}
	return peaks
}

// byScale splits maps into those that share a scale. One in units of its own becomes a kind.
func byScale(maps []Map) [][]Map {
	maps = slices.Clone(maps)
	for i, m := range maps {
		if m.OwnUnits {
			maps[i].Title = m.Label()
		}
	}
	return ByKind(maps)
}

// ShareScales returns the maps with their scales fixed, so that figures of parts of them have the same colours.
func ShareScales(maps []Map) []Map {
	maps = slices.Clone(maps)
	rest := maps
	for _, kind := range byScale(maps) {
		var peaks []float64
		for _, m := range kind {
			if peak := slices.Max(m.strengths(false)); peak > 0 {
				peaks = append(peaks, peak)
			}
		}
		slices.Sort(peaks)
		for i := 0; i < len(kind) && peaks != nil; i++ {
			rest[i].reach = cmp.Or(rest[i].reach, reach{peaks[0], peaks[len(peaks)/2], peaks[len(peaks)-1]})
		}
		rest = rest[len(kind):]
	}
	return maps
}

// pValues returns those that go with a map, or nil.
func (m Map) pValues() []float64 {
	if m.Scale == PValues {
		return m.Values
	}
	return m.P
}

// strengths ranks the features. If tested, that is by their p-values first, so that the
// strongest of some features is significant if any of them is, at whatever threshold.
func (m Map) strengths(tested bool) []float64 {
	const (
		tie  = 1e-9 // less than two p-values differ by
		base = 100  // so that no p-value is weak beside another
	)
	all, p := make([]float64, len(m.Values)), m.pValues()
	for j, value := range m.Values {
		switch size := m.Strength(value); {
		case !tested:
			all[j] = size
		case p[j] < 1:
			all[j] = base - math.Log10(p[j]) + tie*size/cmp.Or(m.reach.strongest, 1)
		}
	}
	return all
}
