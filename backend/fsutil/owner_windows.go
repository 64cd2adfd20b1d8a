package fsutil

import (
	"io/fs"
	"os"
)

// A new file inherits its rights from its folder.
func takeOwner(*os.File, fs.FileInfo) {}
