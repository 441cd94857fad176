package learn

import "fmt"

// InSignalSpace follows the title of a method that learns from the Gram matrix.
const InSignalSpace = " in the space spanned by the training samples (Hansen et al., 1994)"

// CodedClasses says how a regression learns classes, if the target has any. It follows a sentence.
func CodedClasses(classes bool) string {
	if !classes {
		return ""
	}
	return " Classes were coded as +1 and −1, each against the rest."
}

// DescribeDecay says in a sentence how the weight decay was set, given what tuning it goes by.
func (s Settings) DescribeDecay(tunedBy string) string {
	switch {
	case s.Decay != nil:
		return fmt.Sprintf("The weight decay was fixed at %g.", *s.Decay)
	case s.EffectiveParameters > 0:
		return fmt.Sprintf("The weight decay was set to give %g effective parameters.", s.EffectiveParameters)
	}
	return "The weight decay was chosen by " + tunedBy + "."
}

// DescribeComponents is DescribeDecay for a number of components, which is 0 if it is tuned. The subject names that
// number, and the rule says which squared error it had.
func DescribeComponents(subject, rule string, given int) string {
	if given > 0 {
		return fmt.Sprintf("%s was fixed at %d.", subject, given)
	}
	return subject + " was chosen by an inner cross-validation, as " + rule + "."
}
