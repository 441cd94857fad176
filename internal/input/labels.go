package input

import (
	"regexp"
	"slices"
	"strings"
	"sync"
	"unicode"

	"example.org/sigspace/data"
)

// This file knows what the fields call their rows and columns.

// isIDName reports whether a column of this name identifies samples, wherever it stands.
func isIDName(name string) bool {
	name = data.FoldName(name)
	switch name {
	case "sample", "subject", "patient", "sampleid", "subjectid", "patientid", "file", "filename", "index", "unnamed: 0":
		return true
	}
	return lastWord(name) == "id"
}

// isGroupName reports whether an id column of this name may have several samples per value.
func isGroupName(name string) bool {
	name = data.FoldName(name)
	return strings.HasPrefix(name, "subject") || strings.HasPrefix(name, "patient")
}

// isLabelName reports whether a first column of this name labels the rows.
func isLabelName(name string) bool {
	name = strings.TrimSuffix(data.FoldName(name), ".")
	switch lastWord(name) {
	case "name", "no", "nr", "number", "row", "feature", "gene", "geneid", "probe":
		return true
	}
	return isIDName(name) || isAxisName(name)
}

func lastWord(name string) string { return name[strings.LastIndexAny(name, " _.-#")+1:] }

// matcher tests a name, whatever its case, against alternatives.
func matcher(alternatives ...string) func(name string) bool {
	pattern := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)` + strings.Join(alternatives, "|")) })
	return func(name string) bool { return pattern().MatchString(name) }
}

const rawFile = `\.(raw|d|wiff|mzml|mzxml|bam|sam|cram|cel|idat|fastq|fq|nii|spa|spc|dx|jdx)(\.gz)?( peak (area|height))?$`

var (
	// isSampleTitle and isFeatureTitle fit the heading of a column of labels: "Gene Symbol", but not "gene_1".
	isSampleTitle  = matcher(`^(sample|subj|patient|participant|donor|animal|specimen|file|scan)\D*$`, `^measure:`, `^[lr]h\.aparc`)
	isFeatureTitle = matcher(`^(features?|genes?|gene(id|name|symbol)|probes?|probeset|proteins?|peptide|transcript|metabolite|compound|mirna|#?otu|pg)([ _.(]\D{2,})?$`,
		`^(symbol|id_ref|entrez\D*|ensembl\D*|uniprot\D*|hugo_symbol|hgnc\D*|target_id|majority protein ids|row id|alignment id|affy\D*)$`)
	// isCodeTitle fits what heads whole numbers that identify the rows: eid, RID, AffyID, FreeSurfer's measures.
	isCodeTitle  = matcher(`^[a-z]id$`, `(?-i:I[Dd]$)`, `^measure:`, `^[lr]h\.aparc`, `^(subj|participant|donor|animal|specimen)[a-z]*$`)
	isIndexTitle = matcher(`^(|unnamed: 0|\.\.\.1|x|#|n[or]\.?|row|index)$`)
	// isAxisName fits a spectral quantity, with or without its unit.
	isAxisName = matcher(`^(wave[ _.]?(length|number)s?|wl|(raman|chemical)[ _.]?shift|2[ -]?theta|x[ _-]?axis|nm|cm-1|m/?z|mass|ppm)([ _./]+(nm|cm[-.]1|ppm)\.?| *[(\[].*)?$`)
	// ordersSamples fits a quantity that may rise evenly from sample to sample.
	ordersSamples = matcher(`time|dose|conc|temp|dilution|^(t|c|y|age|day|week|year|hour|target)s?\b`, `(^|[ _.])id$`)

	isRawFile     = matcher(rawFile)
	isSampleLabel = matcher(`^(s|sub|subj|subject|samp|sample|pat|pt|patient|participant|donor|mouse|rat|animal|scan|run|obs|spec|spectrum|gsm|srr|err)[-_ .]?\d`,
		`^p[-_]?\d{1,3}$`, `^(sub|tcga|gtex)[-.]`, `^(case|ctrl|control|tumou?r|normal|wt|ko|(un)?treated|mock|naive|vehicle|sham|baseline|qc|blank|pool)([-_ .]?\d|$)`, `[-_ .]rep[-_ .]?\d+$`, `^(lfq )?intensity `, rawFile)
	isFeatureLabel = matcher(`^(ens[a-z]*[gtp]\d|ilmn_|cg\d{6}|rs\d+$|hsa-|mmu-|mir-|let-7|[nx][mr]_\d)`, `_at$`, `^(left|right|lh|rh)[-_]`, `(?-i:^[fg]\d+$)`,
		`^(gene|feature|probe|protein|metabolite|voxel|region)[-_ .]?\w`, `^(feat|peak|roi|var|wl|band|otu|asv)[-_ .]?\d`)
	// describesFeatures fits the numbers that tools write beside the samples' columns.
	describesFeatures = matcher(`^(chr|chrom|chromosome|start|end|stop|strand|(gene|effective|sequence)?[ _.]?length|m/?z|(mz|rt)(med|min|max)|npeaks|rt|mass|score|basemean|lfcse|stat|aveexpr|logcpm|fdr|padj|log2?[ _]?(fc|foldchange))$`,
		`(^|[._ ]|adj)[pq][-._ ]?val(ue)?$`, `^(n\.|number of |# ?|mol\. weight|average (rt|mz)|row (m/z|retention)|retention time|entrez)\D*$`, `peptides$`, `coverage`, `molecular ?weight`)
)

// namesSamples reports whether most of some labels are such as people give to samples.
func namesSamples(labels []string) bool {
	return mostly(labels, isSampleLabel)
}

func namesFeatures(labels []string) bool { return mostly(labels, isFeatureLabel) }

// areNumberedAlike reports whether most labels differ only in their digits.
func areNumberedAlike(labels []string) bool {
	letters := func(label string) string { return strings.Join(strings.FieldsFunc(label, unicode.IsDigit), "") }
	return mostly(labels, func(label string) bool { return hasDigit(label) && letters(label) == letters(labels[len(labels)/2]) })
}

// mostly looks at a few labels, spread over all.
func mostly(labels []string, holds func(string) bool) bool {
	n, lead := min(len(labels), 25), 0
	for i := range n {
		lead += 2*count(holds(labels[i*len(labels)/n])) - 1
	}
	return lead > 0
}

func isClassName(name string) bool {
	return len(name) < 10 && slices.Contains([]string{"label", "class", "group", "condition", "batch"}, strings.ToLower(name))
}

// isDecoy knows MaxQuant's marks for reversed sequences and contaminants.
func isDecoy(name string) bool {
	return strings.HasPrefix(name, "REV__") || strings.HasPrefix(name, "CON__")
}

// isCounter knows the rows in which HTSeq and STAR count the reads that they gave to no gene.
func isCounter(name string) bool {
	switch name {
	case "__no_feature", "__ambiguous", "__too_low_aQual", "__not_aligned", "__alignment_not_unique",
		"N_unmapped", "N_multimapping", "N_noFeature", "N_ambiguous":
		return true
	}
	return false
}

// statistics are what a spreadsheet's last rows are called. Those that are
// false may as well be a gene or a place, and count only next to one that is true.
var statistics = map[string]bool{
	"mean": true, "average": true, "avg": true, "sum": true, "total": true, "totals": true, "grand total": true,
	"stdev": true, "std dev": true, "standard deviation": true, "median": true,
	"sd": false, "s.d": false, "%cv": false, "cv%": false, "%rsd": false, "std": false, "se": false, "sem": false, "cv": false, "rsd": false, "variance": false, "min": false, "max": false, "count": false, "n": false,
}

// findSummaries marks the runs of labels that name statistics; with endOnly, the last alone.
func findSummaries(labels []string, endOnly bool) (marked map[int]bool) {
	end, sure := len(labels), false // of the run that is being walked up
	for i := end - 1; i >= -1; i-- {
		if i >= 0 && !hasDigit(labels[i]) {
			if isSure, found := statistics[strings.ToLower(strings.TrimRight(labels[i], ":."))]; found {
				sure = sure || isSure
				continue
			}
		}
		for at := i + 1; at < end && sure; at++ {
			if marked == nil {
				marked = map[int]bool{}
			}
			marked[at] = true
		}
		if end, sure = i, false; endOnly {
			break
		}
	}
	return marked
}

func hasDigit(name string) bool { return strings.ContainsAny(name, "0123456789") }

func sameName(a, b string) bool { return data.FoldName(a) == data.FoldName(b) }
