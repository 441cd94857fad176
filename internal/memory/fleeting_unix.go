//go:build unix

package memory

import "os"

const folderVariable = "TMPDIR"

// createFleeting makes a private file that lasts only while it is open.
func createFleeting(path string) (*os.File, error) {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return nil, err
	}
	if err := os.Remove(path); err != nil {
		_ = file.Close()
		return nil, err
	}
	return file, nil
}
