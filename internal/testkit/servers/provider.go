//go:build unix

package servers

import (
	"encoding/json"
	"net/http"
	"path/filepath"
)

// ProviderPackage is the program that Group.Provider starts.
const ProviderPackage = "oneorder/internal/testkit/provider"

// The secrets of a Provider.
const (
	ProviderKey    = "sk_test_onLoopback"
	ProviderSecret = "whsec_onLoopback"
)

// Mood is how a Provider treats the shop. Its payment pages always work.
type Mood string

// The moods.
const (
	Prompt Mood = "prompt" // it answers at once, and delivers a notice before the reply that caused it
	Faulty Mood = "faulty" // it loses replies and refuses calls, and drops, repeats and delays notices
	Hung   Mood = "hung"   // it takes calls, and never answers
)

// Calls counts those that have reached a Provider's API.
type Calls struct{ Begun, MostAtOnce int }

// Provider is the test payment provider in a process of its own.
type Provider struct {
	*Process
	Books     string   // the file, which outlives the process
	ShopFlags []string // make a shop take cards here
}

// Provider starts one for the shop that shoppers will find at shopAddr. After a restart it has this mood again.
func (g *Group) Provider(binary, shopAddr string, mood Mood) (*Provider, error) {
	books, site := filepath.Join(g.Dir, "provider.db"), "http://"+shopAddr
	process, err := g.Shop(binary, "--books", books, "--webhook", site+"/webhooks/stripe", "--mood", string(mood))
	return &Provider{process, books, []string{
		"--stripe-key", ProviderKey, "--stripe-webhook-secret", ProviderSecret, "--stripe-url", process.URL(), "--public-url", site,
	}}, err
}

// SetMood returns the calls since it was last called.
func (p *Provider) SetMood(mood Mood) (calls Calls, err error) {
	reply, err := http.Post(p.URL()+"/mood/"+string(mood), "", nil)
	if err != nil {
		return calls, err
	}
	defer reply.Body.Close()
	err = json.NewDecoder(reply.Body).Decode(&calls)
	return calls, err
}
