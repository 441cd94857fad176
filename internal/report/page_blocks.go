package report

import (
	"fmt"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/figure"
)

// blockStatistic is what the permutation test takes from several blocks.
const blockStatistic = "the largest among each block alone and all at equal weights"

// drawBlocks tabulates each block's weight and what it is worth for each target.
func (r result) drawBlocks(page *figure.Page) {
	blocks := r.Summary.Blocks
	if blocks == nil {
		return
	}
	const weight = "The weight is the block's share of the variance that the final model sees."
	tabulate := func(scored *data.Scored, t int) figure.Table {
		table := figure.Table{Rows: len(blocks), Columns: []column{
			textColumn("Block", func(b int) string { return blocks[b].Name }),
			countColumn("Features", func(b int) int { return blocks[b].Features }),
			formatted("%.3f", numberColumn("Weight", func(b int) float64 { return blocks[b].Weight })),
		}}
		if scored == nil || scored.Rows() == nil {
			return table
		}
		for k, name := range []string{"Alone", "Without it", "Adds"} {
			table.Columns = append(table.Columns, column{Name: name,
				Number: func(b int) float64 {
					own := blocks[b].Of(t)
					return mainScore(scored, []*data.Scores{&own.Alone, &own.Without, &own.Added}[k])
				},
				Text: func(b int) string {
					alone, without, added := blocks[b].Of(t).Format(scored)
					return []string{alone, without, added}[k]
				},
			})
		}
		return table
	}
	if blocks[0].BlockScores == nil {
		page.Add("Blocks", "", figure.NewFigure("The blocks count alike", weight, tabulate(nil, 0)).Widened())
		return
	}
	var figures []figure.Figure
	for t, scored := range r.Summary.Each() {
		caption := weight
		if rows := scored.Rows(); rows != nil {
			caption += fmt.Sprintf(" The rest are held-out %s in the same folds, where all blocks together score %s. Blocks that say the same may each add nothing, and a small difference may be chance.", rows[0].Name, rows[0].Format(rows[0].Value))
		}
		figures = append(figures, figure.NewFigure("What each block adds to "+scored.Target, caption, tabulate(scored, t)).Widened())
	}
	page.Add("Blocks", "", figures...)
}
