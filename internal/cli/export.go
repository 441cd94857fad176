package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"example.org/sigspace"
)

func (a *app) exportCommand() *cobra.Command {
	var to string
	command := &cobra.Command{
		Use:   "export DIR --to FILE.onnx",
		Short: "Write a model as ONNX, for other programs to predict with",
		Long: "Write the model in the result DIR, with its preparation, as an ONNX file. The file\n" +
			"holds no samples, ids or paths, and so gives no intervals and has no alarm.",
		Example: "  sigspace export result --to model.onnx",
		PreRunE: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 || to == "" {
				return errors.New("name one result, the --out folder of fit or pca, and the new file with --to FILE.onnx")
			}
			return nil
		},
		RunE: a.job(func(ctx context.Context, args []string) error {
			model, err := sigspace.Load(args[0])
			if err != nil {
				return err
			}
			if err := model.Export(ctx, to, a.force); err != nil {
				return err
			}
			a.note(fmt.Sprintf("Wrote %s. It has no alarm: only 'sigspace predict' says when a sample is unlike the training ones.", to))
			return nil
		}),
	}
	command.Flags().StringVar(&to, "to", "", "write the model to `FILE`")
	return command
}
