//go:build unix

package servers

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
)

// Redis is one redis-server, or several that act as one.
type Redis struct {
	URL   string     // for --redis-url
	Nodes []*Process // those that hold data
}

// Redis starts a single server that saves nothing.
func (g *Group) Redis() (*Redis, error) {
	node, err := g.redisNode("")
	if err != nil {
		return nil, err
	}
	return &Redis{"redis://" + node.Addr, []*Process{node}}, nil
}

// RedisSentinel starts a master, a replica and a sentinel that fails over after half a second.
func (g *Group) RedisSentinel() (*Redis, error) {
	master, err := g.redisNode("")
	if err != nil {
		return nil, err
	}
	at := strings.Replace(master.Addr, ":", " ", 1)
	replica, err := g.redisNode("replicaof " + at)
	if err != nil {
		return nil, err
	}
	if err := replica.await("master_link_status:up", "info", "replication"); err != nil {
		return nil, err
	}
	sentinel, err := g.redisNode("sentinel monitor shop "+at+" 1\n"+
		"sentinel down-after-milliseconds shop 500\nsentinel failover-timeout shop 2000", "--sentinel")
	if err != nil {
		return nil, err
	}
	redis := &Redis{"redis+sentinel://" + sentinel.Addr + "?master_name=shop", []*Process{master, replica}}
	return redis, sentinel.await("slave", "sentinel", "replicas", "shop")
}

// RedisCluster starts three masters, each with a replica that takes over after about a second.
func (g *Group) RedisCluster() (*Redis, error) {
	cluster := new(Redis)
	create := []string{"--cluster-yes", "--cluster-replicas", "1", "--cluster", "create"}
	for range 6 {
		_, bus := g.Address()
		node, err := g.redisNode("cluster-enabled yes\ncluster-node-timeout 500\ncluster-replica-validity-factor 0\n" +
			"cluster-config-file nodes-" + bus + ".conf\ncluster-port " + bus)
		if err != nil {
			return nil, err
		}
		cluster.Nodes, create = append(cluster.Nodes, node), append(create, node.Addr)
	}
	if output, err := exec.Command("redis-cli", create...).CombinedOutput(); err != nil {
		return nil, fmt.Errorf("creating the cluster: %w: %s", err, output)
	}
	for _, node := range cluster.Nodes {
		if err := node.await("cluster_state:ok", "cluster", "info"); err != nil {
			return nil, err
		}
	}
	cluster.URL = "redis+cluster://" + cluster.Nodes[0].Addr + "?addr=" + cluster.Nodes[1].Addr + "&addr=" + cluster.Nodes[2].Addr
	return cluster, nil
}

func (g *Group) redisNode(config string, flags ...string) (*Process, error) {
	address, port := g.Address()
	if len(flags) == 0 {
		config += "\nsave \"\"\nrepl-diskless-sync-delay 0\ndbfilename " + port + ".rdb"
	}
	file := filepath.Join(g.Dir, "redis-"+port+".conf")
	if err := os.WriteFile(file, []byte("bind 127.0.0.1\nport "+port+"\n"+config+"\n"), 0o600); err != nil {
		return nil, err
	}
	node := &Process{Addr: address, quit: syscall.SIGKILL, command: append([]string{"redis-server", file}, flags...)}
	node.ready = func() error { return node.expect("PONG", "ping") }
	return g.start(node)
}

// CLI runs one command on a Redis node.
func (p *Process) CLI(command ...string) (string, error) {
	_, port, _ := net.SplitHostPort(p.Addr)
	output, err := exec.Command("redis-cli", append([]string{"-p", port}, command...)...).Output()
	return string(output), err
}

func (p *Process) expect(part string, command ...string) error {
	output, err := p.CLI(command...)
	if err == nil && !strings.Contains(output, part) {
		return fmt.Errorf("%v gave %q", command, output)
	}
	return err
}

func (p *Process) await(part string, command ...string) error {
	return Await(func() error { return p.expect(part, command...) })
}
