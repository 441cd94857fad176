package report

import (
	"fmt"
	"strconv"
	"strings"

	"example.org/sigspace/data"
	"example.org/sigspace/internal/figure"
	"example.org/sigspace/internal/request"
)

const blockStatistic = "For each labeling, the true one too, that is the largest among each block alone and all at equal weights."

// drawBlocks tabulates each block's weight and what it is worth for each target.
func (r result) drawBlocks(page *figure.Page) {
	blocks := r.Summary.Blocks
	if blocks == nil {
		return
	}
	const weight = "The weight is the block's share of the variance that the final model sees."
	tabulate := func(scored *data.Scored, t int) (table figure.Table) {
		table.Columns, table.Numeric = []string{"Block", "Features", "Weight"}, []bool{false, true, true, true, true, true}
		for _, block := range blocks {
			table.Rows = append(table.Rows, []string{block.Name, strconv.Itoa(block.Features), fmt.Sprintf("%.3f", block.Weight)})
		}
		if scored == nil || scored.Rows() == nil {
			return table
		}
		table.Columns = append(table.Columns, "Alone", "Without it", "Adds")
		for b, block := range blocks {
			alone, without, added := block.Of(t).Format(scored)
			table.Rows[b] = append(table.Rows[b], alone, without, added)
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

func (r result) sayBlocks(p *paragraph) {
	if r.Summary.Blocks == nil {
		return
	}
	p.say("The features came in the blocks %s, each prepared by itself and scaled to the same total variance.", strings.Join(r.Space.BlockNames(), ", "))
	if r.Model.Request.Analysis == request.Fit {
		p.say("The blocks' weights were learned within each training fold, from the inner held-out error of ridge regression on the weighted sum of their Gram matrices.")
	}
}
