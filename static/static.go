// Package static holds the files that browsers fetch, inside the binary.
package static

import (
	"crypto/sha256"
	"embed"
	"encoding/hex"
	"io/fs"
	"sync"
)

// Files is everything under /static.
//
//go:embed *.css *.js *.svg openapi.yaml products third_party
var Files embed.FS

// Version changes with any file, so a URL that carries it can be cached for good.
var Version = sync.OnceValue(func() string {
	hash := sha256.New()
	_ = fs.WalkDir(Files, ".", func(name string, _ fs.DirEntry, _ error) error {
		content, _ := Files.ReadFile(name) // a folder has none
		hash.Write(content)
		return nil
	})
	return hex.EncodeToString(hash.Sum(nil)[:4])
})

// URL returns where a file is served. The lab's shops use the main shop's, so a browser fetches each once.
func URL(name string) string { return "/static/" + name + "?v=" + Version() }
