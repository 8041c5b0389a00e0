//go:build unix

package main

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"syscall"
	"time"

	"oneorder/internal/testkit/servers"
)

// fault returns when the damage has been undone.
type fault struct {
	name   string
	strike func() error
}

// drawFaults deals the kinds like cards, so that even a short run has each.
func drawFaults(c config, s *site) (schedule []fault) {
	random := rand.New(rand.NewPCG(c.Seed, 1))
	upTo := func(most time.Duration) time.Duration {
		return most/10 + time.Duration(random.Int64N(int64(most*9/10)))
	}
	anyOf := func(processes []*servers.Process) *servers.Process { return processes[random.IntN(len(processes))] }
	for len(schedule) < c.Faults {
		deck := []fault{
			{"kill-instance", restart(anyOf(s.instances), syscall.SIGKILL, upTo(500*time.Millisecond))},
			{"pause-instance", pause(anyOf(s.instances), upTo(4500*time.Millisecond))}, // nginx resends after 3 s
			{"kill-provider", restart(s.provider.Process, syscall.SIGKILL, upTo(500*time.Millisecond))},
			{"pause-provider", pause(s.provider.Process, upTo(3500*time.Millisecond))},
		}
		if s.postgres != nil {
			killRedis := fault{"kill-redis", restart(s.redis.Nodes[0], syscall.SIGKILL, upTo(time.Second))}
			if len(s.redis.Nodes) > 1 {
				killRedis = fault{"fail-over-redis", s.failOver}
			}
			deck = append(deck, killRedis,
				fault{"pause-redis", pause(anyOf(s.redis.Nodes), upTo(2*time.Second))},
				fault{"empty-redis", s.emptyRedis},
				// SIGQUIT is PostgreSQL's immediate stop: it comes back through crash recovery.
				fault{"crash-postgres", restart(s.postgres.Process, syscall.SIGQUIT, upTo(300*time.Millisecond))},
			)
		}
		random.Shuffle(len(deck), func(i, j int) { deck[i], deck[j] = deck[j], deck[i] })
		schedule = append(schedule, deck...)
	}
	return schedule[:c.Faults]
}

func restart(p *servers.Process, signal syscall.Signal, down time.Duration) func() error {
	return func() error {
		p.Stop(signal)
		time.Sleep(down)
		return p.Start()
	}
}

func pause(p *servers.Process, d time.Duration) func() error {
	return func() error {
		p.Signal(syscall.SIGSTOP)
		time.Sleep(d)
		p.Signal(syscall.SIGCONT)
		return nil
	}
}

func (s *site) emptyRedis() (err error) {
	for _, node := range s.redis.Nodes {
		_, nodeErr := node.CLI("flushall") // a replica declines, and follows its master
		err = errors.Join(err, nodeErr)
	}
	return err
}

// failOver kills a master, and starts it again only when its replica has taken over.
func (s *site) failOver() error {
	role := func(node *servers.Process) []string {
		reply, _ := node.CLI("role") // "slave", host, port, state and offset
		return append(strings.Fields(reply), "", "", "", "")
	}
	var master, replica *servers.Process
	err := servers.Await(func() error {
		for _, replica = range s.redis.Nodes {
			if r := role(replica); r[0] == "slave" && r[3] == "connected" {
				master = s.redis.Nodes[slices.IndexFunc(s.redis.Nodes, func(n *servers.Process) bool { return n.Addr == r[1]+":"+r[2] })]
				return nil
			}
		}
		return errors.New("no replica is connected")
	})
	if err != nil {
		return err
	}
	master.Stop(syscall.SIGKILL)
	err = servers.Await(func() error {
		time.Sleep(100 * time.Millisecond)
		if role(replica)[0] != "master" {
			return errors.New("the replica did not take over")
		}
		return nil
	})
	return errors.Join(err, master.Start())
}
