//go:build unix

package servers

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"time"
)

// Build compiles a package into the group's folder, with any extra environment, and returns the binary.
func (g *Group) Build(pkg string, env ...string) (string, error) {
	binary := filepath.Join(g.Dir, filepath.Base(pkg)+strings.ReplaceAll(strings.Join(env, ""), "=", ""))
	build := exec.Command("go", "build", "-o", binary, pkg)
	if strings.HasPrefix(pkg, "oneorder") { // with its own go.mod, whichever module asks
		root, err := Root()
		if err != nil {
			return "", err
		}
		build.Dir = root
	}
	build.Env = append(os.Environ(), env...)
	if output, err := build.CombinedOutput(); err != nil {
		return "", fmt.Errorf("building %s: %w: %s", pkg, err, output)
	}
	return binary, nil
}

// Shop starts a program that takes --addr and serves /healthz.
func (g *Group) Shop(binary string, flags ...string) (*Process, error) {
	address, _ := g.Address()
	return g.ShopAt(address, binary, flags...)
}

// ShopAt is Shop on an address that others had to know beforehand.
func (g *Group) ShopAt(address, binary string, flags ...string) (*Process, error) {
	return g.start(&Process{
		Addr: address, quit: syscall.SIGKILL, ready: answers(address),
		command: append([]string{binary, "--addr", address}, flags...),
	})
}

// URL is where an HTTP server is.
func (p *Process) URL() string { return "http://" + p.Addr }

func answers(address string) func() error {
	client := http.Client{Timeout: 5 * time.Second, Transport: &http.Transport{DisableKeepAlives: true}}
	return func() error {
		response, err := client.Get("http://" + address + "/healthz")
		if err != nil {
			return err
		}
		defer response.Body.Close()
		if response.StatusCode != http.StatusOK {
			return fmt.Errorf("/healthz gave status %d", response.StatusCode)
		}
		return nil
	}
}

// Nginx starts the configuration that docs/ ships, with its addresses replaced.
func (g *Group) Nginx(instances []*Process) (*Process, error) {
	address, _ := g.Address()
	return g.NginxAt(address, instances)
}

// NginxAt is Nginx on an address that others had to know beforehand.
func (g *Group) NginxAt(address string, instances []*Process) (*Process, error) {
	root, err := Root()
	if err != nil {
		return nil, err
	}
	shipped, err := os.ReadFile(filepath.Join(root, "docs", "nginx.conf"))
	if err != nil {
		return nil, err
	}
	_, port, _ := strings.Cut(address, ":")
	addresses := []string{"127.0.0.1:8080", address}
	for i := range 3 {
		addresses = append(addresses, fmt.Sprintf("127.0.0.1:808%d", i+1), instances[i%len(instances)].Addr)
	}
	prefix := filepath.Join(g.Dir, "nginx-"+port)
	if err := os.Mkdir(prefix, 0o755); err != nil {
		return nil, err
	}
	config := filepath.Join(prefix, "nginx.conf")
	if err := os.WriteFile(config, []byte(strings.NewReplacer(addresses...).Replace(string(shipped))), 0o600); err != nil {
		return nil, err
	}
	return g.start(&Process{
		Addr: address, quit: syscall.SIGTERM, ready: answers(address),
		command: []string{find("nginx", "/usr/sbin"), "-p", prefix, "-c", config, "-e", "stderr"},
	})
}

// Root returns the folder of the oneorder module.
func Root() (string, error) {
	dir, err := exec.Command("go", "list", "-m", "-f", "{{.Dir}}", "oneorder").Output()
	return strings.TrimSpace(string(dir)), err
}

// find prefers the folder, off the PATH, in which Debian keeps a server.
func find(program, debianDir string) string {
	if found, _ := filepath.Glob(filepath.Join(debianDir, program)); len(found) > 0 {
		return found[len(found)-1]
	}
	return program
}
