package throwaway

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/gofrs/flock"
)

// Folder is a temporary folder for one database.
//
// A process that is killed cannot delete its folders. So each folder has a lock file, which the
// operating system unlocks however its owner ends, and the next lab deletes the unlocked folders.
type Folder struct {
	Path string
	lock *flock.Flock
}

// Each Folder is oneorder-lab-123/data, with oneorder-lab-123/lock beside it.
const (
	folderPattern = "oneorder-lab-*"
	dataName      = "data"
	lockName      = "lock"
)

// NewFolder makes an empty one.
func NewFolder() (Folder, error) {
	root, err := os.MkdirTemp("", folderPattern)
	if err != nil {
		return Folder{}, err
	}
	f := Folder{filepath.Join(root, dataName), flock.New(filepath.Join(root, lockName))}
	// The lock comes first, because removeAbandoned looks only at folders that have their data.
	if err = f.lock.Lock(); err == nil {
		err = os.Mkdir(f.Path, 0o700)
	}
	if err != nil {
		return Folder{}, errors.Join(err, f.Close())
	}
	return f, nil
}

// Close deletes the folder. It unlocks it first, because Windows cannot delete an open file.
func (f Folder) Close() error {
	return errors.Join(f.lock.Unlock(), os.RemoveAll(filepath.Dir(f.Path)))
}

// removeAbandoned deletes the folders whose process has died. It skips any that it may not open or
// delete, such as another user's.
func removeAbandoned() {
	found, _ := fs.Glob(os.DirFS(os.TempDir()), folderPattern+"/"+dataName) // the pattern is valid
	for _, name := range found {
		path := filepath.Join(os.TempDir(), name)
		f := Folder{path, flock.New(filepath.Join(filepath.Dir(path), lockName), flock.SetFlag(os.O_RDONLY))}
		if abandoned, _ := f.lock.TryLock(); abandoned {
			_ = f.Close()
		}
	}
}
