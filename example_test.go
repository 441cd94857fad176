package sigspace_test

import (
	"context"
	"fmt"
	"log"
	"math"
	"os"
	"path/filepath"

	"example.org/sigspace"
	"example.org/sigspace/data"
)

// spectrum simulates a spectrum whose peak grows with the amount of a substance.
func spectrum(amount float64, id int) []float64 {
	values := make([]float64, 500)
	for j := range values {
		peak, ripple := math.Exp(-math.Pow(float64(j-200)/15, 2)), math.Sin(float64(j*j*(id+1)))
		values[j] = amount*peak + 0.05*ripple
	}
	return values
}

func Example() {
	ctx := context.Background()
	var spectra [][]float64
	var amounts []float64
	for i := range 30 {
		amounts = append(amounts, float64(i)/10)
		spectra = append(spectra, spectrum(amounts[i], i))
	}
	set, err := sigspace.FromRows(spectra, sigspace.NewColumn("amount", amounts))
	if err != nil {
		log.Fatal(err)
	}
	result, err := sigspace.Fit(ctx, set, sigspace.FitOptions{Study: sigspace.Study{Target: "amount"}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("held-out R² %.2f\n", *result.Summary.CV.R2)

	spiked := spectrum(1.5, 31)
	spiked[400] += 3
	fresh, err := sigspace.FromRows([][]float64{spectrum(1.5, 30), spiked})
	if err != nil {
		log.Fatal(err)
	}
	predictions, err := result.Model.Predict(ctx, fresh, sigspace.PredictOptions{})
	if err != nil {
		log.Fatal(err)
	}
	for _, p := range predictions {
		fmt.Printf("amount %.1f, novel %t\n", p.Number, p.Novelty.Novel)
	}
	// Output:
	// held-out R² 1.00
	// amount 1.5, novel false
	// amount 1.5, novel true
}

func ExampleOpen() {
	ctx := context.Background()
	options := sigspace.FitOptions{Study: sigspace.Study{Target: "tissue", Group: "patient"}}
	set, err := sigspace.Open(ctx, options.Claim(sigspace.Input{
		Data:    []string{"testdata/simulated-genes.csv"},
		Samples: "testdata/simulated-biopsies.csv",
	}))
	if err != nil {
		log.Fatal(err)
	}
	defer set.Close()
	result, err := sigspace.Fit(ctx, set, options)
	if err != nil {
		log.Panic(err)
	}

	scratch, err := os.MkdirTemp("", "example")
	if err != nil {
		log.Panic(err)
	}
	defer os.RemoveAll(scratch)
	dir := filepath.Join(scratch, "result")
	if err := result.Save(ctx, dir, sigspace.SaveOptions{}); err != nil {
		log.Panic(err)
	}
	model, err := sigspace.Load(dir)
	if err != nil {
		log.Panic(err)
	}
	fmt.Println(model.Classes(), *result.Summary.CV.Accuracy, "by", result.Summary.Validation)
	// Output: [normal tumour] 1 by leave one patient out
}

// waves is a source that computes its values as they are read.
type waves struct{ phases []float64 }

func (w waves) Dims() (samples, features int) { return len(w.phases), 10_000 }

func (w waves) Read(block *data.Block, samples, features data.Span) error {
	block.Reset()
	room := block.Scratch(samples.Len() * features.Len())
	for _, phase := range w.phases[samples.Lo:samples.Hi] {
		row := room[:features.Len()]
		for j := range row {
			row[j] = math.Sin(float64(features.Lo+j)/50 + phase)
		}
		block.F64, room = append(block.F64, row), room[len(row):]
	}
	return nil
}

func ExampleNewSet() {
	var source waves
	for i := range 20 {
		source.phases = append(source.phases, float64(i)/20)
	}
	set, err := sigspace.NewSet(source, sigspace.NewColumn("phase", source.phases))
	if err != nil {
		log.Fatal(err)
	}
	result, err := sigspace.Fit(context.Background(), set, sigspace.FitOptions{Study: sigspace.Study{Target: "phase"}})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("held-out R² %.2f\n", *result.Summary.CV.R2)
	// Output: held-out R² 1.00
}
